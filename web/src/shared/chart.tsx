import type * as Plot from "@observablehq/plot";
import { useEffect } from "preact/hooks";
import { useWidth } from "./hooks";

/** Series colours that stay apart for colour-blind readers. Vary the mark's shape as well. */
export const SERIES = ["#5546d8", "#d9730d", "#0b8a74", "#b83280", "#5d6478"] as const;

interface Props {
  /** What the chart shows, for screen readers. */
  label: string;
  plot: (library: typeof Plot, width: number) => Plot.PlotOptions;
  /** The chart is drawn again when this changes. */
  data: unknown;
}

export function Chart({ label, plot, data }: Props) {
  const [ref, width] = useWidth<HTMLDivElement>();
  useEffect(() => {
    let wanted = width > 0;
    // Plot is most of the bundle, so only pages that show a chart load it.
    import("@observablehq/plot").then((library) => {
      if (!wanted) return;
      const figure = library.plot({
        width,
        height: 260,
        className: "plot",
        ...plot(library, width),
      });
      // The page's policy forbids inline sheets; widgets.css has the same rules.
      for (const sheet of figure.querySelectorAll("style")) sheet.remove();
      figure.setAttribute("aria-hidden", "true");
      ref.current?.replaceChildren(figure);
    });
    return () => {
      wanted = false;
    };
  }, [data, width]);
  return <div class="chart" ref={ref} role="img" aria-label={label} />;
}
