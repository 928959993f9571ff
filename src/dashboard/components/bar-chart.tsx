import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import UPlot from 'uplot';
import { number } from '../lib/format.ts';

interface Props {
  /** What the chart shows, for those who cannot see it. */
  summary: string;
  values: number[];
  labelOf(index: number): string;
  unit: string;
}

const HEIGHT = 190;
const FEWEST_BARS = 15;
const WHOLE_STEPS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7].flatMap((power) => [power, 2 * power, 5 * power]);

function colour(name: string): () => string {
  return () => getComputedStyle(document.documentElement).getPropertyValue(name);
}

function optionsOf(labelOf: Props['labelOf'], onPoint: (index: number | null) => void): UPlot.Options {
  const axis = { stroke: colour('--muted'), font: '12px system-ui, sans-serif', ticks: { show: false } };
  return {
    width: 0,
    height: HEIGHT,
    padding: [10, 30, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
    scales: {
      x: { time: false, range: ({ data }) => [-0.6, Math.max(data[0].length, FEWEST_BARS) - 0.4] },
      y: { range: (_, __, most) => [0, Math.max(most, 1) * 1.1] },
    },
    axes: [
      { ...axis, size: 28, space: 85, incrs: WHOLE_STEPS, grid: { show: false }, values: (_, at) => at.map(labelOf) },
      { ...axis, size: 48, incrs: WHOLE_STEPS, grid: { stroke: colour('--line'), width: 1 } },
    ],
    series: [
      {},
      {
        fill: colour('--chart'),
        width: 0,
        points: { show: false },
        paths: UPlot.paths.bars?.({ size: [0.72, 44], radius: 0.12 }),
      },
    ],
    hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx ?? null)] },
  };
}

export function BarChart({ summary, values, labelOf, unit }: Props): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const plot = useRef<UPlot>(null);
  const label = useRef(labelOf);
  const [point, setPoint] = useState<number | null>(null);
  label.current = labelOf;
  useEffect(() => {
    const box = frame.current as HTMLDivElement;
    const options = optionsOf((index) => label.current(index), setPoint);
    const chart = new UPlot({ ...options, width: box.clientWidth }, [[], []], box);
    const sizes = new ResizeObserver(() => chart.setSize({ width: box.clientWidth, height: HEIGHT }));
    const scheme = matchMedia('(prefers-color-scheme: dark)');
    const repaint = (): void => chart.redraw();
    plot.current = chart;
    sizes.observe(box);
    scheme.addEventListener('change', repaint);
    return () => {
      scheme.removeEventListener('change', repaint);
      sizes.disconnect();
      chart.destroy();
    };
  }, []);
  useEffect(() => plot.current?.setData([values.map((_, index) => index), values]), [values.join()]);
  return (
    <div class="chart" role="img" aria-label={summary}>
      <div ref={frame} />
      {point !== null && <output>{`${labelOf(point)}: ${number(values[point] ?? 0)} ${unit}`}</output>}
    </div>
  );
}
