'use strict';
// The manual shows what really happens, and leads nowhere that is not there.
const fs = require('node:fs');
const path = require('node:path');
const { commands } = require('../cli/catalogue');
const { PAGE, play, stepsOf } = require('../scripts/walkthrough');
const { Folder, ROOT } = require('./support');

const project = new Folder(ROOT);
const MANUAL = ['README.md', ...fs.readdirSync(project.path('docs')).map((name) => `docs/${name}`)];
const story = stepsOf(fs.readFileSync(PAGE, 'utf8'));
const withoutFences = (page) => project.read(page).replace(/^```[^]*?^```$/gm, '');

test('each command of the walkthrough prints what the page says', () => {
  expect(story.filter(({ kind }) => kind === 'command').length).toBeGreaterThan(15);
  expect([...play(new Folder().root)]).toEqual(story);
});

test("the README's commands and output are those of the walkthrough", () => {
  const shown = stepsOf(project.read('README.md')).filter(({ kind }) => kind !== 'heading');
  expect(shown.length).toBeGreaterThan(3);
  expect(story).toEqual(expect.arrayContaining(shown));
});

test.each([...MANUAL, 'AGENTS.md', 'CHANGELOG.md'])('every link in %s leads to a page and a heading', (page) => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const leadsSomewhere = (link) => {
    const [file, anchor] = link.split('#');
    const target = file ? path.join(path.dirname(page), file) : page;
    if (!fs.existsSync(project.path(target))) return false;
    return (
      !anchor || [...withoutFences(target).matchAll(/^#+ (.+)/gm)].some(([, heading]) => anchorOf(heading) === anchor)
    );
  };
  const links = [...withoutFences(page).matchAll(/\]\(([^):]+)\)/g)].map(([, link]) => link);
  expect(links.filter((link) => !leadsSomewhere(link))).toEqual([]);
});

test('the manual is short, and the README lists every page', () => {
  const written = MANUAL.filter((page) => page !== 'docs/reference.md');
  expect(written.flatMap((page) => project.read(page).match(/\S+/g)).length).toBeLessThan(19_500);
  expect(MANUAL.slice(1).filter((page) => !project.read('README.md').includes(`(${page})`))).toEqual([]);
});

test("no page shows a command that could fetch a stranger's package", () => {
  const fetching = /\b(npx|bunx|dlx|npm exec|npm i(nstall)?|add)( -\S+)* blast-radius/;
  expect(MANUAL.filter((page) => fetching.test(project.read(page)))).toEqual([]);
});

test('--help groups every command, status first, and each has an example of its own', () => {
  const { stdout } = project.cli(['--help']);
  const listed = [...stdout.matchAll(/^ {2}([a-z]+) .* {2}[A-Z]/gm)].map(([, name]) => name);
  expect(listed).toEqual(commands().map(({ usage }) => usage.split(' ')[0]));
  expect(listed[0]).toBe('status');
  expect(stdout).toMatch(/iSDLC.*:\n {2}check .*\n {2}scan .*\n\n/);
  for (const name of listed)
    expect(project.cli([name, '--help']).stdout).toContain(`Examples:\n  blast-radius ${name}`);
});
