export { frameToSvg, type SvgOptions } from './picture/svg.js';
