// Draws each figure when it nears the screen, and saves it as it is shown.
"use strict";

// Each script in figures/ adds its specification and data here.
const figures = {};
const pageData = JSON.parse(document.getElementById("data")?.textContent ?? "{}");
// Past this many rows, a canvas is much quicker than SVG.
const DENSE = 8000;
const LONGEST_CANVAS = 32000;

function unpackColumn({ values, type, bytes, levels }) {
  if (values) return values;
  const numbers = new globalThis[type](Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0)).buffer);
  // Single precision holds six digits.
  return Array.from(numbers, (number) => (levels ? levels[number] : isNaN(number) ? null : +number.toPrecision(6)));
}

function unpack(packed) {
  const columns = packed.map((column) => [column.name, unpackColumn(column)]);
  return Array.from(columns[0]?.[1] ?? [], (_, index) => {
    const row = {};
    for (const [name, values] of columns) row[name] = values[index];
    return row;
  });
}

async function load(key) {
  if (!figures[key]) {
    await new Promise((onload, onerror) => {
      const src = `${document.body.dataset.root}figures/${key}.js`;
      document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
    });
  }
  return figures[key];
}

const choice = (figure, name) => figure.querySelector(`select[name=${name}]`)?.value;

async function draw(figure) {
  delete figure.dataset.drawn;
  const { spec, packed } = await load(`${figure.id}.${choice(figure, "shade") ?? "none"}`);
  const datasets = {};
  for (const view of spec.usermeta.views) datasets[view] = unpack(packed[view] ?? pageData[view]);
  const against = choice(figure, "against");
  const params = against ? { params: [{ name: "against", value: against }] } : {};
  const renderer = Object.values(datasets).some((rows) => rows.length > DENSE) ? "canvas" : "svg";
  figure.view?.finalize();
  const options = { actions: false, renderer, hover: false };
  figure.view = (await vegaEmbed(figure.querySelector(".chart"), { ...spec, ...params, datasets }, options)).view;
  figure.dataset.drawn = "";
}

// One drawing at a time for each figure, so that the last choice is the one shown.
function redraw(figure) {
  const start = () => draw(figure);
  return (figure.drawing = Promise.resolve(figure.drawing).then(start, start));
}

// The same rules as write_csv: text never starts like a formula, and a last column of lists is spread over rows.
function csv(rows) {
  const formula = new RegExp(JSON.parse(document.getElementById("formula").textContent));
  const cell = (value) =>
    typeof value === "string" ? `"${formula.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"` : (value ?? "");
  const draft = "draft" in document.body.dataset ? { precision: "draft" } : {};
  const spread = rows.flatMap((row) => {
    const last = Object.keys(row).at(-1);
    const { [last]: items, ...rest } = row;
    return Array.isArray(items) ? items.map((item, index) => ({ ...rest, number: index + 1, [last]: item })) : [row];
  });
  const marked = spread.map((row) => ({ ...draft, ...row }));
  const lines = [Object.keys(marked[0]), ...marked.map(Object.values)];
  return `\ufeff${lines.map((line) => `${line.map(cell).join(",")}\r\n`).join("")}`;
}

function download(name, content) {
  const href = content instanceof Blob ? URL.createObjectURL(content) : content;
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

// The browser's own printing makes a vector PDF, on one page of the figure's size.
function printAlone(svg, name) {
  const sheet = document.getElementById("print");
  sheet.innerHTML = svg;
  const [width, height] = ["width", "height"].map((side) => Math.ceil(sheet.firstChild.getAttribute(side)) + 1);
  const style = document.createElement("style");
  style.textContent = `@page { size: ${width}px ${height}px; margin: 0 }`;
  sheet.append(style);
  const title = document.title;
  document.title = name;
  const restore = () => {
    sheet.replaceChildren();
    document.title = title;
  };
  addEventListener("afterprint", restore, { once: true });
  print();
}

async function save(figure, format) {
  await (figure.drawing ?? redraw(figure));
  const { view, dataset } = figure;
  const page = dataset.view && location.pathname.split("/").at(-1).replace(".html", "");
  const name = [page, figure.id, choice(figure, "shade")].filter((part) => part && part !== "none").join("-");
  if (format === "csv") {
    download(`${name}.csv`, dataset.view ? new Blob([csv(unpack(pageData[dataset.view]))]) : `figures/${figure.id}.csv`);
  } else if (format === "png") {
    const scale = Math.min(3, LONGEST_CANVAS / figure.querySelector(".chart").scrollHeight);
    (await view.toCanvas(scale)).toBlob((image) => download(`${name}.png`, image));
  } else if (format === "svg") {
    download(`${name}.svg`, new Blob([await view.toSVG()], { type: "image/svg+xml" }));
  } else {
    printAlone(await view.toSVG(), name);
  }
}

const approaching = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting && !target.drawing) redraw(target);
  },
  { rootMargin: "300px" },
);
for (const figure of document.querySelectorAll("figure")) {
  approaching.observe(figure);
  figure.addEventListener("change", () => redraw(figure));
  for (const button of figure.querySelectorAll("button")) button.onclick = () => save(figure, button.value);
}
