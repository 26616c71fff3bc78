// Paints the space-time diagram and the overview above it. The shape of `trace` is Diagram.java.
"use strict";

const KIND_COLOURS = ["#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#999933", "#882255", "#44aa99", "#555555"];

/** The position of the last item that is not after `time`, in a list ordered by `at`; -1 if there is none. */
function lastUpTo(list, time) {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (list[middle].at <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

const millis = (time, digits = 3) => time.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });

function createDiagram(trace, view) {
  const [INK, SOFT, RULE, ALARM, COMMIT] = ["#1c2430", "#5c6675", "#e6e9ee", "#b3261e", "#2e7d5b"];
  const STANDINGS = { DOWN: ["#4a5260", "#fff"], FOLLOWING: ["#e3e8ef", INK], CAMPAIGNING: ["#f7d794", INK], LEADING: ["#0b5c94", "#fff"] };
  const [LEFT, RIGHT, TOP, BOTTOM, BAND] = [40, 12, 40, 36, 16];
  const GAP = Math.max(30, Math.min(62, 420 / trace.lanes.length));
  const HEIGHT = TOP + GAP * trace.lanes.length + BOTTOM;
  // Each kind is thinned by itself, so that a few votes stay visible among a flood of appends.
  const MOST_OF_A_KIND = 500;

  const canvas = document.getElementById("diagram");
  const overview = document.getElementById("overview");
  const rows = new Map(trace.lanes.map((lane, row) => [lane.node, TOP + GAP * (row + 0.5)]));
  const flights = Float64Array.from(trace.messages.filter((m) => m.received !== null), (m) => m.received - m.at).sort();
  const usualFlight = flights[flights.length >> 1] ?? 1;
  const longestFlight = flights.at(-1) ?? 1;
  // In the order in which they get room for their labels.
  const landmarks = ["VIOLATION", "FAULT"].flatMap((topic) => trace.notes.filter((note) => note.topic === topic));
  let drawn = [];

  const plotWidth = () => canvas.clientWidth - LEFT - RIGHT;
  let scale = 1;
  const xOf = (time) => LEFT + (time - view.from) * scale;

  function prepare(element, height) {
    element.style.height = `${height}px`;
    element.width = element.clientWidth * devicePixelRatio;
    element.height = height * devicePixelRatio;
    const pen = element.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px Helvetica Neue, Arial, sans-serif";
    pen.textBaseline = "middle";
    return pen;
  }

  function box(pen, colour, x, y, width, height) {
    pen.fillStyle = colour;
    pen.fillRect(x, y, width, height);
  }

  function write(pen, colour, text, x, y, align = "left") {
    pen.fillStyle = colour;
    pen.textAlign = align;
    pen.fillText(text, x, y);
  }

  function paintAxis(pen) {
    const rough = 110 / scale;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
    for (let tick = Math.ceil(view.from / step); tick * step <= view.to; tick++) {
      const x = xOf(tick * step);
      box(pen, RULE, x, TOP, 1, HEIGHT - TOP - BOTTOM);
      write(pen, SOFT, millis(tick * step + 0, Math.max(0, -Math.floor(Math.log10(step)))), x, HEIGHT - BOTTOM + 10, "center");
    }
    write(pen, SOFT, "time in the trial (ms)", LEFT + plotWidth() / 2, HEIGHT - 8, "center");
  }

  function paintLane(pen, lane) {
    const y = rows.get(lane.node);
    for (let at = Math.max(0, lastUpTo(lane.states, view.from)); lane.states[at]?.at <= view.to; at++) {
      const state = lane.states[at];
      const from = Math.max(LEFT, xOf(state.at));
      const to = xOf(Math.min(view.to, lane.states[at + 1]?.at ?? trace.endMs));
      const [fill, ink] = STANDINGS[state.standing];
      box(pen, fill, from, y - BAND / 2, Math.max(0.5, to - from - 0.5), BAND);
      if (to - from > 30 && pen.measureText(state.label).width + 10 < to - from) write(pen, ink, state.label, from + 5, y + 1);
    }
    let last = -Infinity;
    for (let at = lastUpTo(lane.commits, view.from) + 1; lane.commits[at]?.at <= view.to; at++) {
      const { index } = lane.commits[at];
      const x = xOf(lane.commits[at].at);
      if (index === 0 || x - last < 1) continue;
      box(pen, COMMIT, x - 1, y + BAND / 2, 2, 6);
      const room = xOf(lane.commits[at + 1]?.at ?? Infinity) - x;
      if (room > 10 + 7 * String(index).length) write(pen, COMMIT, index, x + 4, y + BAND / 2 + 8);
      last = x;
    }
  }

  function visibleMessages() {
    const groups = trace.kinds.flatMap(() => [[], []]);
    for (let at = lastUpTo(trace.messages, view.from - longestFlight - 1) + 1; trace.messages[at]?.at <= view.to; at++) {
      const message = trace.messages[at];
      if (!view.hidden.has(message.kind) && (message.received ?? message.at + usualFlight) >= view.from) {
        groups[2 * message.kind + (message.received === null ? 1 : 0)].push(message);
      }
    }
    return groups;
  }

  function paintMessage(pen, message, withHead) {
    const lost = message.received === null;
    const down = Math.sign(rows.get(message.to) - rows.get(message.from));
    const [x1, y1] = [xOf(message.at), rows.get(message.from) + (down * BAND) / 2];
    const target = rows.get(message.to) - (down * BAND) / 2;
    const x2 = xOf(message.received ?? message.at + usualFlight);
    const y2 = lost ? target - down * GAP * 0.25 : target;
    drawn.push({ message, x1, y1, x2, y2 });
    pen.beginPath();
    pen.setLineDash(lost ? [3, 3] : []);
    pen.moveTo(x1, y1);
    pen.lineTo(x2, y2);
    pen.stroke();
    pen.setLineDash([]);
    if (lost) {
      write(pen, ALARM, "\u00d7", x2, y2 + 1, "center");
    } else if (withHead) {
      const angle = Math.atan2(y2 - y1, x2 - x1);
      pen.beginPath();
      pen.moveTo(x2, y2);
      for (const side of [-0.4, 0.4]) pen.lineTo(x2 - 7 * Math.cos(angle + side), y2 - 7 * Math.sin(angle + side));
      pen.fillStyle = pen.strokeStyle;
      pen.fill();
    }
  }

  /** Returns how many were in view. */
  function paintMessages(pen) {
    const groups = visibleMessages().sort((a, b) => b.length - a.length);
    drawn = [];
    for (const group of groups.filter((some) => some.length)) {
      pen.strokeStyle = KIND_COLOURS[group[0].kind % KIND_COLOURS.length];
      pen.globalAlpha = Math.max(0.14, Math.min(0.85, 45 / group.length));
      const count = Math.min(group.length, MOST_OF_A_KIND);
      for (let at = 0; at < count; at++) {
        // An uneven stride, or a round-robin of peers would show only one of them.
        const within = count < group.length ? (at * 0.618) % 1 : 0;
        paintMessage(pen, group[Math.floor(((at + within) * group.length) / count)], group.length < 200);
      }
    }
    pen.globalAlpha = 1;
    return groups.reduce((sum, group) => sum + group.length, 0);
  }

  function paintLandmarks(pen) {
    const taken = [[], []];
    const inView = landmarks.filter((note) => note.at >= view.from && note.at <= view.to);
    for (const note of inView) {
      const x = xOf(note.at);
      const violation = note.topic === "VIOLATION";
      const width = pen.measureText(note.text).width + 8;
      const start = x + width > LEFT + plotWidth() ? x - width : x;
      const row = taken.findIndex((flags) => flags.every(([from, to]) => to < start || from > start + width));
      const top = row < 0 ? TOP - 4 : 2 + 18 * row;
      box(pen, violation ? ALARM : INK, x - 0.5, top, violation ? 2 : 1, HEIGHT - BOTTOM - top);
      if (row >= 0) {
        box(pen, violation ? ALARM : INK, start, top, width, 16);
        write(pen, "#fff", note.text, start + 4, top + 9);
        taken[row].push([start, start + width]);
      }
    }
  }

  function paintOverview() {
    const pen = prepare(overview, 26);
    const x = (time) => LEFT + ((time - trace.startMs) / (trace.endMs - trace.startMs || 1)) * plotWidth();
    box(pen, "#eef1f5", LEFT, 5, plotWidth(), 14);
    for (const note of trace.notes) {
      const colour = { FAULT: INK, LEADER: STANDINGS.LEADING[0], CAMPAIGN: "#e69f00", VIOLATION: ALARM }[note.topic];
      if (colour) box(pen, colour, x(note.at) - 1, 5, 2, 14);
    }
    const from = x(Math.max(view.from, trace.startMs));
    pen.strokeStyle = SOFT;
    pen.strokeRect(from, 1.5, Math.max(3, x(Math.min(view.to, trace.endMs)) - from), 21);
  }

  function paint() {
    const pen = prepare(canvas, HEIGHT);
    scale = plotWidth() / (view.to - view.from);
    paintAxis(pen);
    rows.forEach((y, node) => write(pen, INK, `n${node}`, 6, y));
    pen.beginPath();
    pen.rect(LEFT, 0, plotWidth(), HEIGHT);
    pen.clip();
    const inView = paintMessages(pen);
    trace.lanes.forEach((lane) => paintLane(pen, lane));
    paintLandmarks(pen);
    for (let y = TOP; y < HEIGHT - BOTTOM; y += 9) box(pen, "#d55e00", xOf(view.instant) - 1, y, 2, 6);
    paintOverview();
    return { inView, drawn: drawn.length };
  }

  function messageAt(x, y) {
    let [nearest, least] = [null, 5];
    for (const line of drawn) {
      const [dx, dy] = [line.x2 - line.x1, line.y2 - line.y1];
      const along = Math.max(0, Math.min(1, ((x - line.x1) * dx + (y - line.y1) * dy) / (dx * dx + dy * dy || 1)));
      const distance = Math.hypot(line.x1 + along * dx - x, line.y1 + along * dy - y);
      if (distance < least) [nearest, least] = [line.message, distance];
    }
    return nearest;
  }

  return { canvas, overview, paint, messageAt, usualFlight, shareAt: (x) => (x - LEFT) / plotWidth() };
}
