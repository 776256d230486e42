/** The blob that keeps the catabots, the door that they leave by, and the stars that they earn. */
import { EMBLEMS, INK } from "./looks";

export function Slime({ beaten = false }: { beaten?: boolean }) {
  return (
    <svg class={`art blob${beaten ? " beaten" : ""}`} viewBox="0 0 170 124" aria-hidden="true">
      <g stroke-width={3}>
        <path
          d="M14 120c-16-2-12-16 0-20C26 94 14 60 34 34 46 18 58 22 66 12c10-12 30-10 38 2 30 4 42 34 42 60 0 16 2 22 12 26s12 19-2 20c-12 1-16-4-26-2s-22 5-40 3-22-4-36-2-26 3-40 1z"
          fill="#c455c9"
        />
        <path
          d="M22 112c20-2 26-6 44-3s44 2 62-3c8-2 12 4 22 6"
          fill="none"
          stroke="#9a35a6"
          stroke-width={7}
        />
        <path d="M36 52q4-14 16-20" fill="none" stroke="#efb2f0" stroke-width={6} />
        <path d="M36 84h.1M44 96h.1M134 90h.1M86 16h.1" stroke="#e08ae3" stroke-width={8} />
        <circle cx={74} cy={54} r={16} fill="#fff" />
        <circle cx={113} cy={56} r={12} fill="#fff" />
        {beaten ? (
          <>
            <path d="M74 54h.1M113 56h.1" stroke-width={6} />
            <path d="M56 36l24-7M108 35l20 8" stroke-width={5} />
            <ellipse cx={94} cy={88} rx={11} ry={13} fill={INK} />
          </>
        ) : (
          <>
            <path d="M79 58h.1M116 59h.1" stroke-width={12} />
            <path d="M56 33l34 12M102 47l26-9" stroke-width={6} />
            <path d="M62 80q32 10 64-2c-4 28-56 30-64 2z" fill={INK} />
            <path d="M71 83l6 11 6-9zM103 84l7 10 5-12z" fill="#fff" stroke="none" />
          </>
        )}
      </g>
    </svg>
  );
}

export function Door({ open = false }: { open?: boolean }) {
  const arch = "M24 100V58a26 26 0 0 1 52 0v42z";
  return (
    <svg class={`art door${open ? " open" : ""}`} viewBox="0 0 100 100" aria-hidden="true">
      <circle class="lamp-glow" cx={50} cy={12} r={19} stroke="none" />
      <circle class="lamp" cx={50} cy={12} r={6} />
      <path d="M14 100V58a36 36 0 0 1 72 0v42z" fill="#8d88b0" />
      <path d="M14 80h10M14 60h10M22 36l8 6M50 22v10M78 36l-8 6M76 60h10M76 80h10" />
      <path d={arch} fill="#aee6ff" />
      <circle cx={60} cy={54} r={8} fill="#ffe27a" stroke="none" />
      <path d="M25 99V84q14-12 28-2 12-8 22-2v19z" fill="#63d29a" stroke="none" />
      <g class="leaf">
        <path d={arch} fill="#c9803f" />
        <path d="M41 34v66M59 34v66" stroke="#8f5424" />
        <circle cx={67} cy={74} r={3.5} fill="#ffd257" />
      </g>
    </svg>
  );
}

export function Stars({ count }: { count: number }) {
  return (
    <span class="stars" role="img" aria-label={`${count} of 3 stars`}>
      {[0, 1, 2].map((star) => (
        <svg
          key={star}
          class={star < count ? "earned" : ""}
          viewBox="-8 -8 16 16"
          aria-hidden="true"
        >
          <path d={EMBLEMS.star} />
        </svg>
      ))}
    </span>
  );
}
