'use strict';
// Evidence that is too thin for already_applied, retries that must change nothing, and lines that a patch must not lose.
const { applyEdits, change } = require('..');
const { Folder } = require('./support');

const unified = (body) => `--- a/a.py\n+++ b/a.py\n${body}`;
const codex = (body) => `*** Begin Patch\n*** Update File: a.py\n${body}*** End Patch\n`;
const block = (old, now) => `<<<<<<< SEARCH\n${old}=======\n${now}>>>>>>> REPLACE\n`;

/** The file after a patch or an edit, `already_applied` if it was left alone, or else the code of what stopped it. */
async function after(text, sent, file = 'a.py') {
  const folder = new Folder().write({ 'a.py': text, 'b.py': 'x\n' });
  const request = Array.isArray(sent)
    ? { edits: [{ targetString: sent[0], replacementString: sent[1] }] }
    : { patch: sent };
  try {
    const { applied, edits } = await change({ cwd: folder.root, targetPath: 'a.py', dryRun: false, ...request });
    const isRetry = edits.every(({ outcome }) => outcome === 'already_applied');
    if (isRetry && folder.read('a.py') === text) return 'already_applied';
    return applied ? folder.read(file) : edits.find((edit) => edit.code).code;
  } catch (error) {
    return error.code;
  }
}

const CALL = 'result = validate_the_user(user, options, strict)\n';

test.each([
  [
    'the new line stands deeper in the same function',
    'def f(x):\n    if x:\n        return None\n    return 1\n',
    codex('@@ def f(x):\n-    return 1\n+    return None\n'),
    'def f(x):\n    if x:\n        return None\n    return None\n',
  ],
  [
    'a line number that points at the new line',
    'on = 1\nb = 0\non = 2\n',
    unified('@@ -1 +1 @@\n-on = 2\n+on = 1\n'),
    'AMBIGUOUS',
  ],
  ['trailing space under CRLF', 'a()  \r\nb()\r\n', ['a()  \n', 'a()\n'], 'a()\r\nb()\r\n'],
  ['a deletion of a misremembered line', `${CALL}debug(user)\n`, [`${CALL}print(options)\n`, CALL], 'NOT_FOUND'],
  [
    'hunks out of order among twins',
    'x\nq\nx\nq\nx\nq\nend\n',
    unified('@@ -7 +7,3 @@\n end\n+one\n+two\n@@ -1,2 +1,2 @@\n-x\n+X\n q\n'),
    'X\nq\nx\nq\nx\nq\nend\none\ntwo\n',
  ],
  ['a blank last line removed twice', 'a\nb\n', unified('@@ @@\n a\n b\n-\n'), 'already_applied'],
  [
    'an anchor whose block lacks the line',
    'def f():\n    go()\ndef g():\n    log()\n    go()\n',
    codex('@@ def f():\n-    log()\n'),
    'NOT_FOUND',
  ],
  ['an insertion sent twice under CRLF', 'a\r\nn\r\nb\r\n', unified('@@ @@\n a\n+n\n b\n'), 'already_applied'],
  [
    'a line of a new file without +',
    '',
    '--- /dev/null\n+++ b/n.py\n@@ -0,0 +1,2 @@\n+a = 1\nprint(a)\n',
    'INVALID_PATCH',
  ],
  [
    'a second fence without @@',
    'a\nb\n',
    `\`\`\`diff\n${unified('@@ @@\n-a\n+A\n')}\`\`\`\n\`\`\`diff\n-b\n+B\n\`\`\`\n`,
    'INVALID_PATCH',
  ],
  [
    'a diff that was cut off',
    'a\nb\nc\nd\ne\n',
    `\`\`\`diff\n${unified('@@ -1,5 +1,5 @@\n a\n-b\n-c\n-d\n+B\n')}`,
    'INVALID_PATCH',
  ],
  ['a list after a counted hunk', 'a\n\nb\n', unified('@@ -1 +1 @@\n-a\n+A\n\n+ faster\n'), 'A\n\nb\n'],
  ['two compared folders', 'a\n', '--- old/a.py\n+++ new/a.py\n@@ -1 +1 @@\n-a\n+A\n', 'A\n'],
  ['words between dots', 'a\nb\nc\n', ['a\nb\nc', 'a\n# ... validation ...\nc'], 'ELIDED_REPLACEMENT'],
  ['dots alone', 'a\nb\nc\nd\n', ['a\nb\nc\nd', 'A\n...\nd'], 'ELIDED_REPLACEMENT'],
])('%s', async (_, text, sent, expected) => {
  expect(await after(text, sent)).toBe(expected);
});

test('a sentence above a block names its file', async () => {
  expect(await after('x\ny\n', `a.py\n${block('y\n', 'Y\n')}\nNow in \`b.py\`:\n${block('x\n', 'X\n')}`, 'b.py')).toBe(
    'X\n',
  );
});

describe('a batch whose second edit rewrites what the first inserts', () => {
  const [START, DONE] = ['import os\nrun()\n', 'import os\nimport json as codec\nrun()\n'];
  const edits = [
    { targetString: 'import os\n', replacementString: 'import os\nimport yaml\n' },
    { targetString: 'import yaml', replacementString: 'import json as codec' },
  ];
  const patch = block('import os\n', 'import os\nimport yaml\n') + block('import yaml\n', 'import json as codec\n');

  test.each([
    ['edits', { edits }],
    ['a patch', { patch }],
  ])('is already applied when it is sent again as %s', async (_, request) => {
    const folder = new Folder().write({ 'a.py': START });
    for (const outcome of ['matched', 'already_applied']) {
      const response = await change({ cwd: folder.root, targetPath: 'a.py', dryRun: false, ...request });
      expect(response).toMatchObject({ status: 'success', edits: [{ outcome }, { outcome }] });
      expect([folder.read('a.py'), response.diff === '']).toEqual([DONE, outcome === 'already_applied']);
    }
  });

  test('is so in memory too, and repeats only with force', () => {
    expect(applyEdits(DONE, edits).text).toBe(DONE);
    const forced = edits.map((edit) => ({ ...edit, force: true }));
    expect(applyEdits(DONE, forced).text).toBe('import os\nimport json as codec\nimport json as codec\nrun()\n');
  });
});

test('edits that build on each other are not repeated when they come again with a new one', () => {
  const edit = (targetString, replacementString) => ({ targetString, replacementString });
  const chained = [edit('import os\n', 'import os\nimport sys\n'), edit('import sys\n', 'import shutil\n')];
  const { text } = applyEdits('import os\n\n\nLIMIT = 1\n', chained, { path: 'a.py' });
  expect(text).toBe('import os\nimport shutil\n\n\nLIMIT = 1\n');
  const again = applyEdits(text, [...chained, edit('LIMIT = 1', 'LIMIT = 2')], { path: 'a.py' });
  expect([again.applied, again.edits[0].cause]).toEqual([false, expect.stringContaining('were made before')]);
});
