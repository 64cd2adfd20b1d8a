interface Props {
  title: string;
  headings: string[];
  /** The largest first. */
  rows: { key: string; name: string; size: number; figures: string[] }[];
}

/** A table in which a bar under each name shows its size. */
export function Ranking({ title, headings, rows }: Props) {
  if (rows.length === 0) return null;
  const most = rows[0]?.size || 1;
  return (
    <section className="rounded-xl border bg-card p-3">
      <table aria-label={title} className="w-full table-fixed tabular-nums">
        <thead>
          <tr>
            <th className="text-left font-medium">{title}</th>
            {headings.map((heading) => (
              <th key={heading} className="w-20 text-right text-xs font-normal text-dim">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ key, name, size, figures }) => (
            <tr key={key}>
              <th scope="row" title={key} className="truncate pt-1.5 text-left font-normal">
                {name}
                <div className="h-1 min-w-0.5 rounded-full bg-chart" style={{ width: `${(100 * size) / most}%` }} />
              </th>
              {headings.map((heading, i) => (
                <td key={heading} className="text-right text-xs">
                  {figures[i]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
