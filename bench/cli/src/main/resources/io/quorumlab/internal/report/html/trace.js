// Reads the trace, and turns the reader's pointer and keys into a view of it.
(() => {
  "use strict";

  const byId = (id) => document.getElementById(id);
  const saved = JSON.parse(document.querySelector("#data script").textContent);
  const step = ([at, index]) => ({ at, index });
  const trace = {
    ...saved,
    messages: saved.messages.map(([at, received, from, to, kind, text]) => ({ at, received, from, to, kind, text })),
    notes: saved.notes.map(([at, topic, node, text]) => ({ at, topic, node, text })),
    lanes: saved.lanes.map((lane) => ({
      node: lane.node,
      states: lane.states.map(([at, standing, label]) => ({ at, standing, label })),
      commits: lane.commits.map(step),
      bases: lane.bases.map(step),
      entries: lane.entries.map(([index, at, synced, gone, stamp, value]) => ({ index, at, synced, gone, stamp, value })),
    })),
  };
  const instants = [
    ...trace.notes,
    ...trace.messages.flatMap((message) => [message, { at: message.received }]),
    ...trace.lanes.flatMap((lane) => [...lane.commits, ...lane.entries.flatMap((entry) => [entry, { at: entry.synced }])]),
  ]
    .filter((event) => event.at !== null)
    .sort((a, b) => a.at - b.at);

  const length = Math.max(1, trace.endMs - trace.startMs);
  const view = { from: 0, to: 1, instant: trace.violationMs ?? trace.endMs, hidden: new Set() };
  const diagram = createDiagram(trace, view);
  const span = () => view.to - view.from;

  function paint() {
    const { inView, drawn } = diagram.paint();
    byId("shown").textContent =
      `${drawn.toLocaleString("en-US")} of the ${inView.toLocaleString("en-US")} messages in view are drawn${drawn < inView ? "; zoom in for all" : ""}. ` +
      "A dashed line with a cross never arrived. Bands: blue leads, amber campaigns, dark is down. Green ticks are commits.";
  }

  /** Shows `width` milliseconds, with `time` at the share `where` of the way across. */
  function show(time, where, width) {
    const clamped = Math.max(0.01, Math.min(width, length * 1.04));
    const margin = clamped * 0.02;
    view.from = Math.max(trace.startMs - margin, Math.min(time - where * clamped, trace.endMs + margin - clamped));
    view.to = view.from + clamped;
    paint();
  }

  function goTo(instant) {
    view.instant = Math.max(trace.startMs, Math.min(instant, trace.endMs));
    if (view.instant < view.from || view.instant > view.to) show(view.instant, 0.5, span());
    else paint();
    showLogs(trace, view.instant);
    showEvents(trace, view.instant, goTo);
  }

  function zoom(factor) {
    const inView = view.instant >= view.from && view.instant <= view.to;
    show(inView ? view.instant : view.from + span() / 2, 0.5, span() * factor);
  }

  const actions = {
    whole: () => show(trace.startMs, 0.02, Infinity),
    in: () => zoom(1 / 3),
    out: () => zoom(3),
    previous: () => goTo(instants[lastUpTo(instants, view.instant - 5e-7)]?.at ?? trace.startMs),
    next: () => goTo(instants[lastUpTo(instants, view.instant) + 1]?.at ?? trace.endMs),
    violation() {
      show(trace.violationMs, 0.8, Math.max(5, 60 * diagram.usualFlight));
      goTo(trace.violationMs);
    },
  };
  Object.entries(actions).forEach(([id, action]) => byId(id)?.addEventListener("click", action));
  addEventListener("keydown", (event) => {
    const action = { ArrowLeft: actions.previous, ArrowRight: actions.next, "+": actions.in, "-": actions.out }[event.key];
    if (!event.altKey && !event.ctrlKey && !event.metaKey) action?.();
  });

  const timeAt = (x) => view.from + diagram.shareAt(x) * span();
  let drag = null;

  function showTip(event) {
    const message = diagram.messageAt(event.offsetX, event.offsetY);
    const tip = byId("tip");
    tip.style.display = message ? "block" : "none";
    if (!message) return;
    const arrival = message.received === null ? "never arrived" : `arrived ${millis(message.received)} ms`;
    tip.textContent = `n${message.from} to n${message.to}, sent ${millis(message.at)} ms, ${arrival}\n${message.text}`;
    tip.style.left = `${Math.min(event.clientX + 12, innerWidth - 480)}px`;
    tip.style.top = `${event.clientY + 14}px`;
  }

  diagram.canvas.addEventListener("pointerdown", (event) => {
    drag = { x: event.offsetX, time: timeAt(event.offsetX), moved: false };
    diagram.canvas.setPointerCapture(event.pointerId);
  });
  diagram.canvas.addEventListener("pointermove", (event) => {
    if (!drag) return showTip(event);
    drag.moved ||= Math.abs(event.offsetX - drag.x) > 3;
    if (drag.moved) show(drag.time, diagram.shareAt(event.offsetX), span());
  });
  diagram.canvas.addEventListener("pointerup", () => {
    if (drag && !drag.moved) goTo(drag.time);
    drag = null;
  });
  diagram.canvas.addEventListener("pointerleave", () => (byId("tip").style.display = "none"));
  diagram.canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const sideways = (event.deltaX / diagram.canvas.clientWidth) * span();
    show(timeAt(event.offsetX) + sideways, diagram.shareAt(event.offsetX), span() * 1.003 ** event.deltaY);
  }, { passive: false });
  for (const type of ["pointerdown", "pointermove"]) {
    diagram.overview.addEventListener(type, (event) => {
      if (event.buttons) show(trace.startMs + diagram.shareAt(event.offsetX) * length, 0.5, span());
    });
  }

  trace.kinds.forEach((name, kind) => {
    const button = add(byId("kinds"), "button", name);
    button.style.borderLeftColor = KIND_COLOURS[kind % KIND_COLOURS.length];
    button.addEventListener("click", () => {
      if (!view.hidden.delete(kind)) view.hidden.add(kind);
      button.ariaPressed = !view.hidden.has(kind);
      paint();
    });
  });

  addEventListener("resize", () => goTo(view.instant));
  actions.whole();
  goTo(view.instant);
})();
