export default function FilesPane() {
  return null;
}
