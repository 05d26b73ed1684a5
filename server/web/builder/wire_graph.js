// Lays out and renders a directed graph as SVG. Each node has named inputs on its left and named outputs on its right.

/** @typedef {{ title: string, subtitle: string, isSelected: boolean, onSelect: () => void }} GraphNode */
/**
 * @typedef {{ from: GraphNode, output: string, to: GraphNode, input: string, title: string,
 *   hasWarning: boolean }} GraphEdge
 */
/**
 * `x` and `y` are the node's top left corner. The inputs occupy the node's first rows, and the outputs the rest.
 * @typedef {{ node: GraphNode, inputs: string[], outputs: string[], column: number, x: number, y: number }} NodeLayout
 */

const NODE_WIDTH_PIXELS = 150;
const HEADER_HEIGHT_PIXELS = 42;
const ROW_HEIGHT_PIXELS = 17;
const COLUMN_PITCH_PIXELS = 215;
const VERTICAL_GAP_PIXELS = 20;
const MARGIN_PIXELS = 26;
const MAX_LABEL_LENGTH = 19;

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function createSvgElement(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {string} text Truncated to MAX_LABEL_LENGTH.
 * @param {Record<string, string | number>} attributes
 */
function createLabel(text, attributes) {
  const label = text.length > MAX_LABEL_LENGTH ? `${text.slice(0, MAX_LABEL_LENGTH - 1)}…` : text;
  return createSvgElement("text", attributes, label);
}

/** @param {NodeLayout} layout */
function getNodeHeight({ inputs, outputs }) {
  return HEADER_HEIGHT_PIXELS + (inputs.length + outputs.length) * ROW_HEIGHT_PIXELS + 6;
}

/**
 * Returns the vertical centre of a row, relative to the top of its node.
 * @param {number} rowIndex
 */
function getRowCentre(rowIndex) {
  return HEADER_HEIGHT_PIXELS + (rowIndex + 0.5) * ROW_HEIGHT_PIXELS;
}

/**
 * Returns the connected component of `startNode` in reverse postorder, in which only an edge that closes a cycle points
 * to an earlier node.
 * @param {GraphNode} startNode
 * @param {GraphEdge[]} edges
 */
function sortComponent(startNode, edges) {
  const unvisitedNodes = new Set([startNode]);
  for (const node of unvisitedNodes)
    for (const { from, to } of edges) if (from === node || to === node) unvisitedNodes.add(from).add(to);
  /** @type {GraphNode[]} */
  const sortedNodes = [];
  /** @param {GraphNode} node */
  const visitNode = (node) => {
    if (!unvisitedNodes.delete(node)) return;
    for (const { from, to } of edges.toReversed()) if (from === node) visitNode(to);
    sortedNodes.unshift(node);
  };
  const roots = [...unvisitedNodes].filter((node) => !edges.some(({ from, to }) => to === node && from !== node));
  for (const node of [...roots.reverse(), ...unvisitedNodes]) visitNode(node);
  return sortedNodes;
}

/**
 * Stacks the connected components vertically. Within a component, a node is to the right of its predecessors, except
 * for those whose edges close a cycle.
 * @param {GraphEdge[]} edges
 */
function layOutGraph(edges) {
  /** @type {Map<GraphNode, NodeLayout>} */
  const layouts = new Map();
  let componentTop = MARGIN_PIXELS;
  for (const { from: startNode } of edges) {
    if (layouts.has(startNode)) continue;
    /** @type {number[]} The y coordinate for the next node in each column. */
    const nextYByColumn = [];
    for (const node of sortComponent(startNode, edges)) {
      const incomingEdges = edges.filter(({ to }) => to === node);
      const column = Math.max(0, ...incomingEdges.map(({ from }) => (layouts.get(from)?.column ?? -1) + 1));
      const inputs = [...new Set(incomingEdges.map(({ input }) => input))];
      const outputs = [...new Set(edges.filter(({ from }) => from === node).map(({ output }) => output))];
      const x = MARGIN_PIXELS + column * COLUMN_PITCH_PIXELS;
      const layout = { node, inputs, outputs, column, x, y: nextYByColumn[column] ?? componentTop };
      layouts.set(node, layout);
      nextYByColumn[column] = layout.y + getNodeHeight(layout) + VERTICAL_GAP_PIXELS;
    }
    componentTop = Math.max(...nextYByColumn) + VERTICAL_GAP_PIXELS;
  }
  return { layouts, height: componentTop };
}

/**
 * @param {GraphEdge} edge
 * @param {Map<GraphNode, NodeLayout>} layouts
 */
function renderEdge(edge, layouts) {
  const [from, to] = /** @type {NodeLayout[]} */ ([layouts.get(edge.from), layouts.get(edge.to)]);
  const outputRowIndex = from.inputs.length + from.outputs.indexOf(edge.output);
  const [x1, y1] = [from.x + NODE_WIDTH_PIXELS, from.y + getRowCentre(outputRowIndex)];
  const [x2, y2] = [to.x - 1, to.y + getRowCentre(to.inputs.indexOf(edge.input))];
  // An edge to the next column is a curve. Any other edge is routed orthogonally above its target node, with an offset
  // that depends on its source node so that edges from different sources rarely overlap.
  const offset = ([...layouts.keys()].indexOf(edge.from) % 4) * 4;
  const route =
    to.column === from.column + 1
      ? `C${x1 + 35} ${y1} ${x2 - 40} ${y2} ${x2 - 6} ${y2} H${x2}`
      : `h${8 + offset} V${to.y - 4 - offset} H${x2 - 12 - offset} V${y2} H${x2}`;
  const isSelected = edge.from.isSelected || edge.to.isSelected;
  const classes = ["edge", edge.hasWarning ? "has-warning" : "", isSelected ? "selected" : ""];
  const pathData = `M${x1} ${y1} ${route} m-6 -3.5 l6 3.5 l-6 3.5`;
  return createSvgElement("path", { class: classes.join(" "), d: pathData }, createSvgElement("title", {}, edge.title));
}

/** @param {NodeLayout} layout */
function renderNode(layout) {
  const { node, inputs, outputs, x, y } = layout;
  const className = node.isSelected ? "node selected" : "node";
  const group = createSvgElement(
    "g",
    { class: className, transform: `translate(${x} ${y})`, role: "button", tabindex: 0 },
    createSvgElement("rect", { width: NODE_WIDTH_PIXELS, height: getNodeHeight(layout), rx: 8 }),
    createLabel(node.title, { x: 9, y: 19 }),
    createLabel(node.subtitle, { x: 9, y: 34, class: "subtitle" }),
    ...inputs.map((name, index) => createLabel(name, { x: 9, y: getRowCentre(index), class: "input" })),
    ...outputs.map((name, index) =>
      createLabel(name, { x: NODE_WIDTH_PIXELS - 9, y: getRowCentre(inputs.length + index), class: "output" }),
    ),
  );
  group.onclick = node.onSelect;
  group.onkeydown = ({ key }) => key === "Enter" && node.onSelect();
  return group;
}

/** @param {GraphEdge[]} edges At least one edge. */
export function renderGraph(edges) {
  const { layouts, height } = layOutGraph(edges);
  const width = Math.max(...[...layouts.values()].map(({ x }) => x)) + NODE_WIDTH_PIXELS + MARGIN_PIXELS;
  return createSvgElement(
    "svg",
    { width, height },
    ...edges.map((edge) => renderEdge(edge, layouts)),
    ...[...layouts.values()].map(renderNode),
  );
}
