import { Document, isCollection, isMap, isScalar, type Node, visit, type YAMLMap } from 'yaml';
import type { Contract } from '../document/document.js';

/** Writes a contract as YAML. Short things go on one line, and a blank line parts the sections. */
export function formatContract(contract: Contract): string {
  const document = new Document(contract, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, node) {
      // Unquoted, it would be read as a merge key.
      if (node.value === '<<') node.type = 'QUOTE_DOUBLE';
    },
    Seq(_, node) {
      node.flow = node.items.every(isScalar);
    },
    Map(key, node, ancestors) {
      const level = ancestors.filter(isCollection).length;
      const isFieldList =
        key === 'value' && (ancestors.at(-1) as { key?: { value?: unknown } }).key?.value === 'properties';
      const isShort = JSON.stringify(node.toJSON()).length <= 80 - 2 * level && !node.has('properties');
      node.flow =
        (typeof key === 'number' && !node.has('properties')) ||
        node.items.length === 0 ||
        (level > 2 && isShort && !isFieldList);
    },
  });
  const root = document.contents as YAMLMap<Node>;
  for (const { key, value } of root.items) {
    const name = key.toJSON() as string;
    key.spaceBefore = isCollection(value) && name !== 'discriminator';
    if ((name === 'events' || name === '$defs') && isMap<Node>(value)) {
      for (const item of value.items.slice(1)) item.key.spaceBefore = true;
    }
  }
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
