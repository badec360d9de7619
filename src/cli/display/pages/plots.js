// Plots of one value a frame.
function addShape(svg, tag, attributes, text = "") {
  const shape = svg.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  shape.textContent = text;
  return shape;
}

// A value is null where it is not known. Gives the function that moves the plot's marker to a frame.
function addPlot(name, texts) {
  const [width, height] = [280, 64];
  const values = texts.map(Number);
  const [least, most] = [Math.min(0, ...values), Math.max(...values)];
  const x = (index) => (index / Math.max(last, 1)) * width;
  const y = (index) => height - ((values[index] - least) / (most - least || 1)) * (height - 14);
  const panel = add(byId("plots"), "section", "", "panel");
  const reading = add(add(panel, "h2", name), "span");
  const svg = addShape(panel, "svg", { viewBox: `0 0 ${width} ${height}`, role: "img" });
  const span = cycleSpan();
  if (span) {
    addShape(svg, "rect", { x: span[0] * width, width: (span[1] - span[0]) * width, height, fill: "#e69f0026" });
  }
  addShape(svg, "line", { x2: width, y1: height, y2: height, stroke: "#343b4a" });
  addShape(svg, "text", { y: 9 }, `up to ${texts[values.indexOf(most)]}`);
  const d = values.map((_, index) => `${index === 0 || frames[index].followsGap ? "M" : "L"}${x(index)},${y(index)}`).join("");
  addShape(svg, "path", { d, fill: "none", stroke: "#56b4e9", "stroke-width": 2, "stroke-linejoin": "round" });
  const marker = addShape(svg, "circle", { r: 4, fill: "#e8eaf0" });
  return (at) => {
    reading.textContent = texts[at] ?? "not known";
    marker.setAttribute("visibility", texts[at] === null ? "hidden" : "visible");
    marker.setAttribute("cx", x(at));
    marker.setAttribute("cy", y(at));
  };
}
