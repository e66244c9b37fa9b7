'use strict';
const { table, verdict, CART, after } = require('./support/judge');

describe('layout and substance', () => {
  const judged = (file, before, now) => verdict(after(table([file, 'Modify']), { [file]: now }, { [file]: before }));

  test.each([
    ['trailing spaces', 'a.js', CART, CART.replaceAll('\n', '  \n')],
    ['tabs', 'a.js', CART, CART.replaceAll('  ', '\t')],
    ['quotes and semicolons', 'a.js', CART, CART.replaceAll("'", '"').replaceAll(';', '')],
    ['arrow parentheses', 'a.ts', 'const f = x => x;\n', 'const f = (x) => x;\n'],
    ['comments', 'a.js', CART, `/** The cart. */\n${CART.replace('50;', '50; // At most.')}`],
    ['a byte order mark', 'a.js', CART, `\uFEFF${CART}`],
    ['indent width', 'a.py', 'def f(a):\n  if a:\n    return 1\n', 'def f(a):\n    if a:\n        return 1\n'],
    ['wrapped arguments', 'a.py', "x = f(1, 'a')\n", 'x = f(\n    1,\n    "a",\n)  # Why.\n'],
    ['rustfmt', 'a.rs', 'fn f(a:u8)->u8{a+1}\n', '/// Next.\nfn f(a: u8) -> u8 {\n    a + 1\n}\n'],
    [
      'gofmt',
      'a.go',
      'package a\nfunc F() int { return 1 }\n',
      'package a\n\n// F is one.\nfunc F() int {\n\treturn 1\n}\n',
    ],
    [
      'braces',
      'A.java',
      'class A {\n  int f() { return 1; }\n}\n',
      'class A\n{\n    // One.\n    int f()\n    {\n        return 1;\n    }\n}\n',
    ],
    ['comments', 'a.rb', 'def f\n  1\nend\n', '# One.\ndef f\n    1\nend\n'],
    ['pretty printing', 'a.json', '{"a":[1,2]}', '{\n  "a": [1, 2]\n}\n'],
    ['indent width', 'a.yaml', 'a:\n  b: 1\n', '# Why.\na:\n    b: 1\n'],
    ['spacing', 'a.toml', '[a]\nb=1\n', '[a]\n# Why.\nb = 1\n'],
    ['wrapping and bullets', 'a.md', '# A\n\nOne two\nthree.\n\n* x\n', '# A\n\nOne two three.\n\n- x\n'],
    ['table padding', 'a.md', '|a|b|\n|-|-|\n|1|2|\n', '| a   | b   |\n| --- | --- |\n| 1   | 2   |\n'],
    ['a version', 'package.json', '{\n  "version": "1.0.0"\n}\n', '{\n  "version": "1.1.0"\n}\n'],
    ['a version', 'Cargo.toml', '[package]\nversion = "1.0.0"\n', '[package]\nversion = "1.1.0"\n'],
    ['a lock file', 'package-lock.json', '{"a":1}\n', '{"b":2}\n'],
  ])('cosmetic: %s in %s', (_, file, before, now) => {
    expect(judged(file, before, now)).toEqual(['none', 'cosmetic']);
  });

  test.each([
    ['a statement that leaves its block', 'a.py', 'if a:\n    f()\n    g()\n', 'if a:\n    f()\ng()\n'],
    ['a key that leaves its parent', 'a.yaml', 'a:\n  b: 1\n  c: 2\n', 'a:\n  b: 1\nc: 2\n'],
    ['a recipe that loses its tab', 'Makefile', 'all:\n\tcc a.c\n', 'all:\ncc a.c\n'],
    ['a nested list item', 'a.md', '- a\n- b\n', '- a\n  - b\n'],
    ['a comma that makes a tuple', 'a.py', 'x = (1)\n', 'x = (1,)\n'],
    ['floor division', 'a.py', 'x = a // 2\n', 'x = a // 3\n'],
    ['slashes in a string', 'a.js', "const a = 'x://one';\n", "const a = 'x://two';\n"],
    ['slashes in a pattern', 'a.js', 'const a = /\\/\\//.test(b) && 1;\n', 'const a = /\\/\\//.test(b) && 2;\n'],
    ['spaces in a template', 'a.js', 'const a = `x y`;\n', 'const a = `xy`;\n'],
    ['precedence', 'a.js', 'const x = (a + b) * c;\n', 'const x = a + b * c;\n'],
    [
      'a line break after return',
      'a.js',
      'function f() {\n  return g();\n}\n',
      'function f() {\n  return;\n  g();\n}\n',
    ],
    ['a private field', 'a.js', 'class A {\n  #a = 1;\n}\n', 'class A {\n  #a = 2;\n}\n'],
    ['an attribute', 'a.rs', '#[derive(Clone)]\nstruct A;\n', '#[derive(Debug)]\nstruct A;\n'],
    ['a directive', 'a.c', '#define A 1\n', '#define A 2\n'],
    ['a colour', 'a.css', 'a { color: #111; }\n', 'a { color: #222; }\n'],
    ['a descendant selector', 'a.css', '.a .b { top: 0; }\n', '.a.b { top: 0; }\n'],
    ['a space in a command', 'a.sh', 'rm -r build /tmp\n', 'rm -r build/tmp\n'],
    ['a hash in a value', 'a.yaml', 'a: page#one\n', 'a: page#two\n'],
    ['a heading', 'a.md', '# One\n', '# Two\n'],
    ['code commented out', 'a.go', 'package a\n\nvar A = 1\n', 'package a\n\n// var A = 1\n'],
    ['an address', 'a.json', '{\n  "host": "10.0.0.1"\n}\n', '{\n  "host": "10.0.0.2"\n}\n'],
    ['a number beside "conversion"', 'a.js', 'const conversionRate = 1.2;\n', 'const conversionRate = 1.5;\n'],
    ['a threshold in a manifest', 'pyproject.toml', 'fail_under = 80.5\n', 'fail_under = 95.0\n'],
    ['an operator in a code span', 'a.md', 'Use `a + b`.\n', 'Use `a - b`.\n'],
    ['quotes that stop expansion', 'a.sh', 'echo "$HOME"\n', "echo '$HOME'\n"],
    ['bytes', 'a.png', Buffer.from([0, 1, 255]), Buffer.from([0, 1, 254])],
  ])('substance: %s in %s', (_, file, before, now) => {
    expect(judged(file, before, now)).toEqual(['info', 'elsewhere']);
  });
});
