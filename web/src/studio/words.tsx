/** Text with its `code` set apart, as the server's messages mark it. */
export function Words({ text }: { text: string }) {
  // The name of an unnamed rule itself begins with a backtick.
  const parts = text.split(/`(`?[^`\n]+)`/);
  return <>{parts.map((part, n) => (n % 2 ? <code key={n}>{part}</code> : part))}</>;
}

export function Trouble({ error }: { error: Error | undefined }) {
  if (!error) return null;
  const hasCaret = /\n *\^/.test(error.message);
  return (
    <div class="failure" role="alert">
      {hasCaret ? <pre>{error.message}</pre> : <Words text={error.message} />}
    </div>
  );
}

export function percent(share: number): string {
  if (share > 0 && share < 0.0005) return "<0.1%";
  if (share < 1 && share >= 0.9995) return ">99.9%";
  return `${Number((100 * share).toFixed(1))}%`;
}

export function when(seconds: number): string {
  return new Date(1000 * seconds).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

/** A value, to as many places as a designer needs. */
export function figure(value: number): string {
  return String(Number(value.toFixed(3))).replace("-", "−");
}

/** What may make the figures beside it mislead. */
export function Cautions({ of: warnings }: { of: string[] }) {
  return (
    <>
      {warnings.map((warning) => (
        <p class="notice caution" role="alert" key={warning}>
          <b>Warning:</b> <Words text={warning} />.
        </p>
      ))}
    </>
  );
}
