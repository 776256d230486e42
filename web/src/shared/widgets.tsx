import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Loaded } from "./hooks";
import { Icon } from "./icons";
import type { Schemas } from "./schema";

export function Failure({ error }: { error: Error | undefined }) {
  return error ? (
    <p class="failure" role="alert">
      {error.message}
    </p>
  ) : null;
}

/** What a reader found doubtful in a text that it read all the same. */
export function Warnings({ of: warnings }: { of: Schemas["Remark"][] | undefined }) {
  if (!warnings?.length) return null;
  return (
    <Scroll label="Warnings">
      <ul class="notice warnings">
        {warnings.map(({ file, line, column, message, hint }, index) => (
          <li key={index}>
            <b>Warning</b> in <bdi>{file}</bdi>, line {line}, column {column}: {message}
            {hint && ` (${hint})`}
          </li>
        ))}
      </ul>
    </Scroll>
  );
}

/** Shows what `useLoad` brought, or that it is on its way, or why it failed. */
export function Await<T>(props: { of: Loaded<T>; children: (data: T) => ComponentChildren }) {
  const { data, error, stale, reload } = props.of;
  if (error) {
    return (
      <div class="stack">
        <Failure error={error} />
        <p>
          <button type="button" onClick={reload}>
            Try again
          </button>
        </p>
      </div>
    );
  }
  if (data === undefined) return <div class="spinner" role="status" aria-label="Loading" />;
  return (
    <>
      {stale && (
        <p class="notice stale" role="status">
          The server does not answer. Still trying…
        </p>
      )}
      {props.children(data)}
    </>
  );
}

interface DialogProps {
  title: string;
  onClose: () => void;
  class?: string;
  children: ComponentChildren;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog(props: DialogProps) {
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    ref.current?.showModal();
    return () => queueMicrotask(() => opener?.focus());
  }, []);
  return (
    <dialog ref={ref} class={props.class} aria-labelledby={id} onClose={props.onClose}>
      <div class="row spread dialog-title">
        <h2 id={id}>{props.title}</h2>
        <button type="button" class="quiet" aria-label="Close" onClick={props.onClose}>
          <Icon name="close" />
        </button>
      </div>
      <div class="stack">{props.children}</div>
    </dialog>
  );
}

interface TabsProps<K> {
  label: string;
  options: readonly (readonly [K, string])[];
  value: K;
  onChange: (value: K) => void;
}

/** A choice of one among a few. */
export function Tabs<K extends string>({ label, options, value, onChange }: TabsProps<K>) {
  return (
    <fieldset class="tabs" aria-label={label}>
      {options.map(([key, name]) => (
        <button type="button" key={key} aria-pressed={key === value} onClick={() => onChange(key)}>
          {name}
        </button>
      ))}
    </fieldset>
  );
}

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }) {
  const [copied, setCopied] = useState<string>();
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(text);
    } catch {
      // Browsers offer no clipboard to a page on plain HTTP.
      prompt("Copy this:", text);
    }
  }
  return (
    <button type="button" onClick={copy}>
      <Icon name={copied === text ? "check" : "copy"} />
      {copied === text ? "Copied" : label}
    </button>
  );
}

/** A box that scrolls, for wide tables and long texts, and that the keyboard can reach. */
export function Scroll({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: arrow keys scroll it once it has focus
    <section class="scroll" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

export function Figures({ items }: { items: [string, ComponentChildren][] }) {
  return (
    <dl class="figures">
      {items.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** A message of the server's as a sentence: with a capital, and a full stop. */
export function sentence(message: string): string {
  const stop = /[.!?…]$/.test(message) ? "" : ".";
  return message.charAt(0).toUpperCase() + message.slice(1) + stop;
}
