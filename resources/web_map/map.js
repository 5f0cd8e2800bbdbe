"use strict";
const byId = (id) => document.getElementById(id);
const land = JSON.parse(byId("land").textContent);
// In the order in which they get labels.
const words = JSON.parse(byId("words").textContent).map(
  ([text, x, y, size, colour, nearest, cosines]) => ({ text, x, y, size, colour, nearest, cosines }));
const canvas = byId("map"), pen = canvas.getContext("2d"), widths = new Map(), pointers = new Map();
const [left, bottom, right, top_] = land.bounds, home = { x: (left + right) / 2, y: (bottom + top_) / 2, zoom: 1 };
let camera = { ...home }, width, height, fitX, fitY, chosen = null, labels = [], waiting = false, travelled = 0;

const toPixels = (x, y) =>
  [width / 2 + (x - camera.x) * fitX * camera.zoom, height / 2 - (y - camera.y) * fitY * camera.zoom];
const inView = ([x, y]) => x > 0 && y > 0 && x < width && y < height;

function redraw() {
  if (!waiting) requestAnimationFrame(draw);
  waiting = true;
}

function measure() {
  ({ width, height } = canvas.getBoundingClientRect());
  const across = (width - 48) / (right - left), up = (height - 32) / (top_ - bottom);
  [fitX, fitY] = [Math.min(across, 1.75 * up), Math.min(up, 1.75 * across)];
}

function draw() {
  waiting = false;
  measure();
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  pen.scale(devicePixelRatio, devicePixelRatio);
  const style = getComputedStyle(canvas), ink = (name) => style.getPropertyValue("--" + name);
  const palette = ink("palette").split(" "), inks = ink("inks").split(" "), halo = ink("canvas");
  const featured = chosen ? [chosen, ...chosen.nearest.map((number) => words[number])] : [];

  pen.globalAlpha = 0.14 * Math.max(0, Math.min(1, (14 - camera.zoom) / 11));
  for (const [colour, lines] of land.shapes) {
    pen.beginPath();
    for (const line of lines) line.forEach((at, step) => pen[step ? "lineTo" : "moveTo"](...toPixels(...at)));
    pen.fillStyle = palette.at(colour);
    pen.fill("evenodd");
  }
  const visible = words.filter((word) => inView((word.at = toPixels(word.x, word.y))));
  const least = Math.max(0.6, Math.min(4, 0.42 * (width * height * camera.zoom ** 1.3 / words.length) ** 0.3));
  const dot = (word, radius) => {
    pen.fillStyle = palette.at(word.colour);
    pen.beginPath();
    pen.arc(...word.at, radius, 0, 7);
    pen.fill();
  };
  pen.globalAlpha = chosen ? 0.25 : 0.65;
  for (const word of visible) dot(word, least + Math.min(2.4 * least, 5) * word.size ** 2);
  pen.globalAlpha = 0.6;
  pen.strokeStyle = ink("accent");
  pen.lineWidth = 1.3;
  pen.beginPath();
  for (const word of featured) pen.moveTo(...chosen.at), pen.lineTo(...word.at);
  pen.stroke();
  pen.globalAlpha = 1;
  for (const word of featured) dot(word, word === chosen ? 7 : 4.5);

  labels = [];
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 3.5, strokeStyle: halo });
  const label = (text, [x, y], pixels, weight, colour, spots, room, word) => {
    const font = `${weight} ${pixels}px system-ui, sans-serif`, key = font + text;
    if (!widths.has(key)) pen.font = font, widths.set(key, pen.measureText(text).width);
    const w = widths.get(key) / 2 + 1, h = 0.62 * pixels;
    for (const [across, down] of spots) {
      const box = { x: x + across * (w + least + 4), y: y + down * (h + least + 2), w, h, word, text };
      const touches = (other) =>
        Math.abs(other.x - box.x) < other.w + w + 1.6 * room && Math.abs(other.y - box.y) < other.h + h + room;
      if (box.x < w || box.x > width - w || box.y < h || box.y > height - h || labels.some(touches)) continue;
      labels.push(box);
      Object.assign(pen, { font, fillStyle: colour });
      pen.strokeText(text, box.x, box.y);
      return pen.fillText(text, box.x, box.y);
    }
  };
  const around = [[0, -1], [1, 0], [0, 1], [-1, 0], [1, -2], [-1, 2], [-1, -2], [1, 2], [0, -3], [0, 3]];
  for (const word of new Set([...featured, ...words.slice(0, land.pinned)]))
    label(word.text, word.at, word === chosen ? 17 : 14, word === chosen ? 700 : 600, ink("text"), around, 0, word);
  pen.globalAlpha = chosen ? 0.45 : 1;
  const crowded = visible.length > width * height / 4000;
  for (const [name, x, y, colour] of (camera.zoom < 7 && land.places[+(camera.zoom > 2.1)]) || [])
    label(name, toPixels(x, y), 15, 700, inks.at(colour), [[0, 0], [0, -1], [0, 1], [0, -2], [0, 2]], 2);
  const said = new Set(labels.flatMap((box) => (box.word || crowded ? box.text.split(" · ") : []))), plain = ink(crowded ? "secondary" : "text");
  for (const word of visible.slice(0, 2500))
    if (!said.has(word.text)) label(word.text, word.at, 13, 400, plain, crowded ? [[0, -1]] : around.slice(0, 4), crowded ? 7 : 0, word);
}

function wordAt(x, y) {
  const box = labels.find((box) => box.word && Math.abs(box.x - x) < box.w && Math.abs(box.y - y) < box.h);
  let found = null, nearest = 10;
  for (const word of box ? [] : words) {
    const distance = Math.hypot(word.at[0] - x, word.at[1] - y);
    if (distance < nearest) [found, nearest] = [word, distance];
  }
  return box ? box.word : found;
}

function choose(word, typed = "") {
  chosen = word;
  byId("panel").hidden = !word && !typed;
  byId("word").textContent = word ? word.text : typed;
  byId("unknown").hidden = !!word;
  byId("lead").hidden = !word;
  byId("nearest").replaceChildren(...(word ? word.nearest : []).map((number, place) => {
    const [row, name, bar, score] = ["button", "span", "i", "small"].map((tag) => document.createElement(tag));
    name.textContent = words[number].text;
    score.textContent = (word.cosines[place] / 100).toFixed(2);
    bar.style.setProperty("--share", word.cosines[place] + "%");
    row.append(name, bar, score);
    row.onclick = () => visit(words[number]);
    return row;
  }));
  redraw();
}

function visit(word) {
  camera = { x: word.x, y: word.y, zoom: Math.max(camera.zoom, Math.sqrt(words.length / 500)) };
  if (camera.zoom < 1.2) camera = { ...home };
  choose(word);
}

function pan(across, down) {
  camera.x -= across / fitX / camera.zoom;
  camera.y += down / fitY / camera.zoom;
  redraw();
}

function zoom(factor, x = width / 2, y = height / 2) {
  pan(width / 2 - x, height / 2 - y);
  camera.zoom = Math.max(0.5, Math.min(500, camera.zoom * factor));
  pan(x - width / 2, y - height / 2);
}

canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
  if (pointers.size === 1) travelled = 0;
};
canvas.onpointermove = ({ pointerId, offsetX: x, offsetY: y }) => {
  if (!pointers.has(pointerId)) return void (canvas.style.cursor = wordAt(x, y) ? "pointer" : "grab");
  const [oldX, oldY] = pointers.get(pointerId), other = [...pointers].find(([id]) => id !== pointerId)?.[1];
  pointers.set(pointerId, [x, y]);
  travelled += Math.hypot(x - oldX, y - oldY);
  if (!other) return pan(x - oldX, y - oldY);
  zoom(Math.hypot(x - other[0], y - other[1]) / (Math.hypot(oldX - other[0], oldY - other[1]) || 1), ...other);
};
canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
canvas.onclick = (event) => travelled < 5 && choose(wordAt(event.offsetX, event.offsetY));
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(1.25 ** (-event.deltaY / (event.deltaMode ? 3 : event.ctrlKey ? 25 : 100)), event.offsetX, event.offsetY);
}, { passive: false });
canvas.onkeydown = ({ key }) => {
  const step = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[key];
  if (step) pan(...step);
  if ("+=-".includes(key)) zoom(key === "-" ? 1 / 1.4 : 1.4);
  if (key === "Escape") choose(null);
};
byId("in").onclick = () => zoom(1.5);
byId("out").onclick = () => zoom(1 / 1.5);
byId("whole").onclick = () => { camera = { ...home }; choose(null); };

const folded = (text) => text.normalize("NFC").trim().toLowerCase(), search = byId("search");
search.oninput = () => {
  const typed = folded(search.value), found = typed ? words.filter((word) => word.text.toLowerCase().startsWith(typed)) : [];
  byId("hints").replaceChildren(...found.slice(0, 8).map((word) => new Option("", word.text)));
};
search.onchange = () => {
  const typed = search.value.trim(), plain = folded(typed);
  const word = words.find((word) => word.text === typed) || words.find((word) => word.text.toLowerCase() === plain);
  if (word) visit(word);
  else choose(null, typed);
};
search.onkeydown = ({ key, isComposing }) => key === "Enter" && !isComposing ? search.onchange() : undefined;
matchMedia("(prefers-color-scheme: dark)").onchange = redraw;
new ResizeObserver(redraw).observe(canvas);
draw();
