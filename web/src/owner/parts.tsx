/** Small pieces that the owner's screens share. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { saveFile } from "../shared/api";
import { submitting } from "../shared/forms";
import { useAction } from "../shared/hooks";
import { Icon } from "../shared/icons";
import { Failure, Scroll } from "../shared/widgets";

interface ActionProps {
  act: () => Promise<unknown>;
  /** A question that must be answered with yes first. */
  ask?: string;
  class?: string;
  disabled?: boolean;
  children: ComponentChildren;
}

/** A button that asks the server for something, and shows a refusal beside itself. */
export function Action({ act, ask, disabled, children, class: style }: ActionProps) {
  const { run, busy, error } = useAction();
  return (
    <>
      <button
        type="button"
        class={style}
        disabled={busy || disabled}
        onClick={() => (!ask || confirm(ask)) && run(act)}
      >
        {children}
      </button>
      <Failure error={error} />
    </>
  );
}

interface DownloadProps {
  load: () => Promise<Blob>;
  file: string;
  label: string;
}

export function Download({ load, file, label }: DownloadProps) {
  return (
    <Action act={async () => saveFile(file, await load())}>
      <Icon name="download" />
      {label}
    </Action>
  );
}

interface FormProps {
  button: string;
  submit: (fields: FormData) => Promise<unknown>;
  children: ComponentChildren;
}

export function Form({ button, submit, children }: FormProps) {
  const { run, busy, error } = useAction();
  return (
    <form
      class="stack"
      onSubmit={submitting((event) => {
        const fields = new FormData(event.currentTarget);
        run(() => submit(fields));
      })}
    >
      {children}
      <Failure error={error} />
      <p>
        <button type="submit" class="primary" disabled={busy}>
          {button}
        </button>
      </p>
    </form>
  );
}

export function Section(props: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="card stack">
      <div class="row spread">
        <h2>{props.title}</h2>
        <div class="row">{props.aside}</div>
      </div>
      {props.children}
    </section>
  );
}

/** A heading, what a row shows under it, and whether that is a number. */
export type Column<T> = [string, (row: T) => ComponentChildren, "number"?];

const ROWS_AT_ONCE = 200;

export function Table<T>({
  label,
  columns,
  rows,
}: {
  label: string;
  columns: Column<T>[];
  rows: T[];
}) {
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  return (
    <Scroll label={label}>
      <table>
        <thead>
          <tr>
            {columns.map(([heading, , style]) => (
              <th key={heading} class={style}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((row, index) => (
            <tr key={index}>
              {columns.map(([heading, cell, style]) => (
                <td key={heading} class={style}>
                  {cell(row) ?? "–"}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > shown && (
        <button type="button" class="quiet" onClick={() => setShown(shown * 3)}>
          Show more of the {rows.length.toLocaleString("en")}
        </button>
      )}
    </Scroll>
  );
}
