// Compiled with `tsc --strict` against the installed package. Each expected error proves a real type.
import { checkBlastRadiusStaleness, checkItem, formatStaleness, scanItems } from 'blast-radius-native';

const result = checkBlastRadiusStaleness({ codebase_hash: 'abc1234' }, 'def5678', null, null, { warnAt: 2 });
const severity: 'none' | 'info' | 'warning' | 'fallback' = result.severity;
const text: string =
  formatStaleness(result) + formatStaleness(checkItem('item', { ignore: ['*.md'] }), { color: true });

for (const item of scanItems('docs', { glob: '*.md' }).items) {
  const detail: string | number | null = 'error' in item ? item.error.message : item.commitsBehind;
}

// @ts-expect-error There is no such severity.
result.severity === 'stale';
// @ts-expect-error It may be null.
checkItem('item').baseline.commit.length;
// @ts-expect-error There is no such option.
checkItem('item', { sinse: 'main' });
