import { Text as InkText, type TextProps } from 'ink';
import { createContext, Fragment, isValidElement, type ReactNode, useContext } from 'react';
import { literal } from '../literal.js';

/** While this is true, all text inside it is inverse, whatever its own style. */
export const Highlight = createContext(false);

export type Tint = Pick<TextProps, 'color' | 'dimColor'>;

type WithChildren = { children?: ReactNode };

function withLiteralStrings(children: ReactNode): ReactNode {
  if (typeof children === 'string') return literal(children);
  if (Array.isArray(children)) return children.map(withLiteralStrings);
  const isFragment = isValidElement<WithChildren>(children) && children.type === Fragment;
  return isFragment ? withLiteralStrings(children.props.children) : children;
}

/**
 * One line, cut short if it does not fit. All text goes through this, and none straight to Ink's `Text`,
 * which would pass on the colours, links and window titles that a user's file may hold.
 */
export function Text({ children, ...style }: Omit<TextProps, 'wrap'>) {
  const isHighlighted = useContext(Highlight);
  return (
    <InkText {...(isHighlighted ? { inverse: true } : style)} wrap="truncate">
      {withLiteralStrings(children)}
    </InkText>
  );
}

/** The characters of some nested `Text`, for measuring. Other components are not searched. */
export function unstyled(node: ReactNode): string {
  if (typeof node === 'string' || typeof node === 'number') return literal(String(node));
  if (Array.isArray(node)) return node.map(unstyled).join('');
  return isValidElement<WithChildren>(node) ? unstyled(node.props.children) : '';
}
