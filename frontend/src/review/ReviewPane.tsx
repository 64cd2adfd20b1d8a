export default function ReviewPane() {
  return null;
}
