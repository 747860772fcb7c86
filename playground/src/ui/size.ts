import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** The width of an element, for a drawing that keeps its text at full size. */
export function useWidth(element: RefObject<Element | null>): number {
  const [width, setWidth] = useState(400);
  useLayoutEffect(() => {
    const measure = (): void => {
      if (element.current?.clientWidth) setWidth(element.current.clientWidth);
    };
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    measure();
    return () => observer.disconnect();
  }, [element]);
  return width;
}
