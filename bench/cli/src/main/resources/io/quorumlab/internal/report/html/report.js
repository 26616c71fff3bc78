// Draws each figure.chart from the JSON inside it, whose shape is Chart.java. Nothing is computed here.
(() => {
  "use strict";

  const INK = "#1c2430";
  const SOFT = "#5c6675";
  const RULE = "#e6e9ee";
  const FONT = "Helvetica Neue, Arial, sans-serif";
  const DASHES = ["solid", [7, 4], [2, 3], [9, 3, 2, 3], [14, 5], [2, 7]];
  const SYMBOLS = ["circle", "rect", "triangle", "diamond", "roundRect", "pin"];
  const SHADES = [0.28, 0.6, 1];
  const LANE_HEIGHT = 26;
  const PLOT_HEIGHT = 220;

  const number = (value) => value.toLocaleString("en-US", { maximumSignificantDigits: Math.abs(value) < 1000 ? 4 : 12 });
  const ruler = document.createElement("canvas").getContext("2d");

  function textWidth(text) {
    ruler.font = `12px ${FONT}`;
    return ruler.measureText(text).width;
  }

  /** Places everything from the top down, so that long names and many lanes never overlap. */
  function layout(chart, width) {
    const names = chart.shades.length ? chart.shades : chart.lines.map((line) => line.name);
    let legendRows = 1;
    let used = 0;
    for (const name of names) {
      const item = textWidth(name) + 50;
      if (used > 0 && used + item > width) {
        legendRows++;
        used = 0;
      }
      used += item;
    }
    const legend = 26 + 15 * Math.ceil((textWidth(chart.subtitle) * 1.08) / width);
    const plot = legend + 22 * legendRows + (chart.marks.length ? 38 : 12);
    const lanes = chart.y ? plot + PLOT_HEIGHT + 14 : plot - 6;
    const left = Math.max(66, ...chart.lanes.map((lane) => Math.min(textWidth(lane.name), width / 3) + 14));
    const right = Math.max(30, ...chart.lanes.map((lane) => textWidth(lane.remark) + 14));
    const slot = (width - left - right) / Math.max(1, chart.x.categories.length);
    const longest = Math.max(0, ...chart.x.categories.map(textWidth));
    const slant = longest > slot - 6 ? Math.min(longest, 130) * 0.55 : 0;
    const bottom = chart.lanes.length ? lanes + LANE_HEIGHT * chart.lanes.length : plot + PLOT_HEIGHT;
    return { width, legend, plot, lanes, left, right, slant, height: bottom + 48 + slant };
  }

  function axis(spec, extra) {
    return {
      type: spec.log ? "log" : "value",
      min: spec.min ?? undefined,
      max: spec.max ?? undefined,
      name: spec.label,
      nameLocation: "middle",
      nameGap: 28,
      nameTextStyle: { color: SOFT },
      axisLine: { show: false },
      axisTick: { show: false },
      axisLabel: { color: SOFT, formatter: number, hideOverlap: true },
      splitLine: { lineStyle: { color: RULE } },
      ...extra,
    };
  }

  function lineSeries(line, index, chart) {
    // Earlier lines are wider, so that lines which coincide all stay in sight.
    const width = chart.lines.length > 4 ? 1.8 : 1.6 + 0.9 * (chart.lines.length - 1 - index);
    const dots = line.shape === "DOTS";
    return {
      type: "line",
      name: line.name,
      data: line.points.map((point) => [point.x, point.y ?? null]),
      // Without it, ECharts 5.3 warns when the pointer rests on a curve.
      zlevel: 0,
      showSymbol: line.shape !== "CURVE",
      symbol: (line.dash % 2 ? "empty" : "") + SYMBOLS[line.symbol % SYMBOLS.length],
      symbolSize: dots ? 9 : 4 + 1.6 * width,
      itemStyle: { color: line.colour },
      lineStyle: { width: dots ? 0 : width, type: DASHES[line.dash % DASHES.length] },
    };
  }

  function whiskerSeries(line) {
    const points = line.points.filter((point) => point.y !== undefined && (point.low ?? point.high) !== undefined);
    const style = { stroke: line.colour, lineWidth: 1.3 };
    return {
      type: "custom",
      name: line.name,
      silent: true,
      clip: true,
      itemStyle: { color: line.colour },
      tooltip: { show: false },
      data: points.map((point) => [point.x, point.high ?? point.y]),
      renderItem({ dataIndex, coordSys }, api) {
        const point = points[dataIndex];
        const [x, middle] = api.coord([point.x, point.y]);
        const end = (value, edge) => {
          const y = value === undefined ? NaN : api.coord([point.x, value])[1];
          const stem = (y2, more) => ({ type: "line", shape: { x1: x, y1: middle, x2: x, y2 }, style: { ...style, ...more } });
          return Number.isFinite(y)
            ? [stem(y), { type: "line", shape: { x1: x - 4, y1: y, x2: x + 4, y2: y }, style }]
            : [stem(edge, { lineDash: [1, 4], opacity: 0.6 })];
        };
        return { type: "group", children: [...end(point.low, coordSys.y + coordSys.height), ...end(point.high, coordSys.y)] };
      },
    };
  }

  const label = (text, x, y, more) => ({ type: "text", style: { text, x, y, fill: INK, font: `12px ${FONT}`, verticalAlign: "middle", ...more } });

  function markSeries(marks) {
    return {
      type: "custom",
      silent: true,
      tooltip: { show: false },
      data: marks.map((mark) => [mark.from, 0]),
      renderItem({ dataIndex, coordSys }, api) {
        const mark = marks[dataIndex];
        const [from, to] = [mark.from, mark.to].map((x) => api.coord([x, 0])[0]);
        const top = coordSys.y - (dataIndex % 2 ? 14 : 30);
        const bottom = coordSys.y + coordSys.height;
        const next = marks[dataIndex + 2];
        const room = (next ? api.coord([next.from, 0])[0] : api.getWidth()) - from - 8;
        return {
          type: "group",
          children: [
            { type: "rect", shape: { x: from, y: coordSys.y, width: to - from, height: coordSys.height }, style: { fill: INK, opacity: 0.06 } },
            { type: "line", shape: { x1: from, y1: top, x2: from, y2: bottom }, style: { stroke: SOFT, lineDash: [3, 3] } },
            label(mark.label, from + 4, top + 6, { width: room, overflow: "truncate" }),
          ],
        };
      },
    };
  }

  function laneSeries(lane, row, axes) {
    return {
      type: "custom",
      silent: true,
      tooltip: { show: false },
      ...axes,
      data: lane.spans.map((span) => [span.to, row]),
      renderItem({ dataIndex }, api) {
        const span = lane.spans[dataIndex];
        const [from, y] = api.coord([span.from, row]);
        const [to] = api.coord([span.to, row]);
        const children = [
          { type: "rect", shape: { x: from, y: y - 9, width: Math.max(1, to - from), height: 18 }, style: { fill: lane.colour, opacity: SHADES[span.shade] } },
        ];
        if (span.label && textWidth(span.label) + 8 < to - from) {
          children.push(label(span.label, from + 5, y, { fill: span.shade === 2 ? "#fff" : INK }));
        }
        if (lane.remark && dataIndex === lane.spans.length - 1) {
          children.push(label(lane.remark, to + 8, y));
        }
        return { type: "group", children };
      },
    };
  }

  function addPlot(option, chart, at) {
    const { x, y } = chart;
    option.grid.push({ left: at.left, right: at.right, top: at.plot, height: PLOT_HEIGHT });
    option.yAxis.push(axis(y, { nameGap: 52 }));
    if (x.categories.length) {
      // The dots stand on a hidden scale, between the categories of the visible one.
      option.xAxis.push({ type: "value", show: false, min: -0.5, max: x.categories.length - 0.5 });
      const axisLabel = { color: SOFT, interval: 0, rotate: at.slant ? 30 : 0, width: at.slant ? 130 : undefined, overflow: "truncate" };
      option.xAxis.push(axis(x, { type: "category", data: x.categories, position: "bottom", nameGap: 28 + at.slant, axisLabel, splitLine: { show: true, lineStyle: { color: RULE } } }));
    } else {
      option.xAxis.push(axis(x, chart.lanes.length ? { name: "", axisLabel: { show: false } } : {}));
    }
    option.series.push(...chart.lines.map((line, index) => lineSeries(line, index, chart)));
    option.series.push(...chart.lines.filter((line) => line.shape !== "CURVE").map(whiskerSeries), markSeries(chart.marks));
  }

  function addLanes(option, chart, at) {
    const gridIndex = option.grid.length;
    const axes = { xAxisIndex: option.xAxis.length, yAxisIndex: option.yAxis.length };
    option.grid.push({ left: at.left, right: at.right, top: at.lanes, height: LANE_HEIGHT * chart.lanes.length });
    option.xAxis.push(axis(chart.x, { gridIndex }));
    option.yAxis.push({
      type: "category",
      gridIndex,
      inverse: true,
      data: chart.lanes.map((lane) => lane.name),
      axisLine: { show: false },
      axisTick: { show: false },
      axisLabel: { color: INK, interval: 0, width: at.left - 10, overflow: "truncate" },
    });
    option.series.push(...chart.lanes.map((lane, row) => laneSeries(lane, row, axes)));
    // Empty series, for the legend alone.
    option.series.push(...chart.shades.map((name, shade) => ({ type: "bar", name, ...axes, itemStyle: { color: SOFT, opacity: SHADES[shade] } })));
  }

  function tooltip(chart, items) {
    const box = document.createElement("div");
    const onLines = [items].flat().filter((item) => item.seriesType === "line" && item.value[1] !== null);
    for (const item of new Map(onLines.map((one) => [one.seriesName, one])).values()) {
      const [x, y] = item.value;
      const where = chart.x.categories[Math.round(x)] ?? number(x);
      box.appendChild(document.createElement("div")).textContent = `${item.seriesName}: ${number(y)} at ${where}`;
    }
    return box;
  }

  function options(chart, at) {
    const option = {
      animation: false,
      backgroundColor: "#fff",
      textStyle: { fontFamily: FONT },
      title: {
        text: chart.title,
        subtext: chart.subtitle,
        padding: [3, 0],
        itemGap: 5,
        textStyle: { color: INK, fontSize: 14, width: at.width - 50, overflow: "truncate" },
        subtextStyle: { color: SOFT, fontSize: 12, lineHeight: 15, width: at.width, overflow: "break" },
      },
      legend: {
        data: chart.shades.length ? chart.shades : chart.lines.map((line) => line.name),
        selectedMode: !chart.shades.length,
        left: 0,
        top: at.legend,
        padding: [2, 1],
        itemWidth: 26,
        itemHeight: 10,
        textStyle: { color: INK },
      },
      tooltip: { trigger: "axis", confine: true, textStyle: { fontSize: 12 }, formatter: (items) => tooltip(chart, items) },
      grid: [],
      xAxis: [],
      yAxis: [],
      series: [],
    };
    if (chart.y) addPlot(option, chart, at);
    if (chart.lanes.length) addLanes(option, chart, at);
    return option;
  }

  function draw(figure) {
    const canvas = figure.querySelector(".canvas");
    const width = canvas.clientWidth;
    if (!width || figure.closest("details:not([open])") || figure.dataset.width === String(width)) return;
    figure.dataset.width = width;
    const chart = JSON.parse(figure.querySelector("script").textContent);
    const at = layout(chart, width);
    echarts.dispose(canvas);
    echarts.init(canvas, null, { renderer: "svg", width, height: at.height }).setOption(options(chart, at));
  }

  function save(figure, link) {
    const svg = figure.querySelector("svg").cloneNode(true);
    svg.removeAttribute("style");
    svg.setAttribute("viewBox", `0 0 ${svg.getAttribute("width")} ${svg.getAttribute("height")}`);
    link.href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
  }

  const figures = [...document.querySelectorAll("figure.chart")];
  for (const figure of figures) {
    const link = figure.querySelector(".save a");
    link.addEventListener("click", () => save(figure, link));
  }
  const drawAll = () => figures.forEach(draw);
  document.addEventListener("toggle", drawAll, true);
  new ResizeObserver(() => requestAnimationFrame(drawAll)).observe(document.querySelector("main"));
  drawAll();
})();
