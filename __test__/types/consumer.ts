// Compiled with `tsc --strict` against the installed package. Each expected error proves a real type.
import { checkBlastRadiusStaleness, checkItem, formatStaleness, scanItems } from 'blast-radius-native';
import { acceptDesignChange, checkDesignBeforePhase0, mcpExtractor, type TaskMetadata } from 'blast-radius-native';
import { analyzeImpact, applyEdits, change, changedFiles, runScoped } from 'blast-radius-native';

const result = checkBlastRadiusStaleness({ codebase_hash: 'abc1234' }, 'def5678', null, null, { warnAt: 2 });
const severity: 'none' | 'info' | 'warning' | 'fallback' = result.severity;
const text: string =
  formatStaleness(result) + formatStaleness(checkItem('item', { ignore: ['*.md'] }), { color: true });

for (const item of scanItems('docs', { glob: '*.md' }).items) {
  const detail: string | number | null = 'error' in item ? item.error.message : item.commitsBehind;
}

async function others(task: TaskMetadata) {
  const paths: string[] = changedFiles({ include: ['staged'] }).files.map((file) => file.path);
  const exitCode: number = (await runScoped(['eslint'], { globs: ['*.js'], dryRun: true })).exitCode;
  const design = await checkDesignBeforePhase0(task, mcpExtractor({ command: 'node' }), { ttlSeconds: 0 });
  task.design_extraction = acceptDesignChange({ ...task, design_extraction: design.freshMetadata }).design_extraction;
  const edits = [{ targetString: 'a', replacementString: 'b', lineRange: { start: 1, end: 2 } }];
  const edited: string = applyEdits('a', edits).text;
  const risk: 'low' | 'medium' | 'high' | undefined = (await change({ edits, includeImpact: true })).impact?.risk;
  const depth: number = (await analyzeImpact(paths)).dependents[0].depth;
}

// @ts-expect-error An edit needs its replacement.
applyEdits('a', [{ targetString: 'a' }]);
// @ts-expect-error There is no such severity.
result.severity === 'stale';
// @ts-expect-error It may be null.
checkItem('item').baseline.commit.length;
// @ts-expect-error There is no such option.
checkItem('item', { sinse: 'main' });
