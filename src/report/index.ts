export { frameToSvg, type SvgOptions } from './svg.js';
