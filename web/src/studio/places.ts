/** Places in the text. The server counts code points, and CodeMirror UTF-16 units. */
import type { Text } from "@codemirror/state";

/** Both count from 1. */
export interface Place {
  line: number;
  column: number;
}

export function offsetOf(doc: Text, { line, column }: Place): number {
  const found = doc.line(Math.min(line, doc.lines));
  return found.from + [...found.text].slice(0, column - 1).join("").length;
}

export function rangeOf(doc: Text, { line, column, length }: Place & { length: number }) {
  return {
    from: offsetOf(doc, { line, column }),
    to: offsetOf(doc, { line, column: column + length }),
  };
}

/** An offset as the editor's routes take it. */
export function cursorAt(doc: Text, offset: number): Place & { source: string } {
  const { number, from } = doc.lineAt(offset);
  const column = [...doc.sliceString(from, offset)].length + 1;
  return { source: doc.toString(), line: number, column };
}
