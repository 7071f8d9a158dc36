// Runs ngraph.forcelayout for generate.py: a request on standard input, the positions on standard output.
const { edges, start, iterations } = JSON.parse(require("fs").readFileSync(0, "utf8"));
const createGraph = require("ngraph.graph");
const graph = (createGraph.default ?? createGraph)();
start.forEach((_, node) => graph.addNode(node));
edges.forEach(([source, target]) => graph.addLink(source, target));

const dimensions = start[0].length;
const layout = require("ngraph.forcelayout")(graph, {
  dimensions, theta: 0, springLength: 10, springCoefficient: 0.8, gravity: -12, dragCoefficient: 0.9, timeStep: 0.5,
});
start.forEach((position, node) => layout.setNodePosition(node, ...position));
for (let iteration = 0; iteration < iterations; iteration++) layout.step();

const axes = ["x", "y", "z"].slice(0, dimensions);
console.log(JSON.stringify(start.map((_, node) => axes.map((axis) => layout.getNodePosition(node)[axis]))));
