import { type ComponentChildren, render } from "preact";
import "./base.css";
import "./widgets.css";

const PAGES = [
  ["/catabot", "Catabots"],
  ["/sweeper", "Sweeper"],
  ["/studio", "Studio"],
];

/** The Content-Security-Policy admits only style elements that carry this. */
export const styleNonce =
  document.querySelector<HTMLMetaElement>("meta[property=csp-nonce]")?.nonce ?? "";

export function mount(page: ComponentChildren): void {
  render(page, document.getElementById("app") as HTMLElement);
}

interface Props {
  /** Fill the window instead of a column. */
  wide?: boolean;
  /** Shown at the right of the top bar. */
  corner?: ComponentChildren;
  children: ComponentChildren;
}

export function Shell({ wide, corner, children }: Props) {
  return (
    <>
      <header class="top">
        <a class="brand" href="/" aria-label="Playproof">
          <img src="/assets/icon.svg" alt="" width="30" height="30" />
          <span>Playproof</span>
        </a>
        <nav aria-label="Games">
          {PAGES.map(([path, name]) => (
            <a
              key={path}
              href={path}
              aria-current={location.pathname === path ? "page" : undefined}
            >
              {name}
            </a>
          ))}
        </nav>
        {corner}
      </header>
      <main class={wide ? "wide" : "column"}>{children}</main>
    </>
  );
}
