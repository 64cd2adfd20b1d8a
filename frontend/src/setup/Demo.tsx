import { create } from "zustand";
import { Workbench } from "../app/Workbench";
import { Sessions } from "../backend";
import { ChatView } from "../conversation/ChatView";
import { closeChat, openChat } from "../conversation/current";
import { Button } from "../ui/Button";
import { Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";

/** The id of the demonstration's chat, while that is showing. */
export const useDemo = create(() => "");

export async function startDemo() {
  const id = await Sessions.Demo();
  openChat(id);
  useDemo.setState(id);
}

export function Demo({ id }: { id: string }) {
  const { error, run } = useAction();
  async function leave() {
    await Sessions.Delete(id);
    closeChat();
    useDemo.setState("");
  }
  const footer = (
    <div className="flex items-center gap-3 rounded-2xl border bg-card p-3">
      <div className="flex-1 text-dim">
        This is a fixed script, not a model. <Problem>{error}</Problem>
      </div>
      <Button look="primary" autoFocus onClick={() => run(leave)}>
        Connect a model
      </Button>
    </div>
  );
  return (
    <Workbench previewOnly>
      <ChatView previewOnly footer={footer} />
    </Workbench>
  );
}
