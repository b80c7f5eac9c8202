import { expect, it } from '@jest/globals';
import { describeWithPython } from '../sandbox/python.js';
import {
  button,
  choose,
  combobox,
  expectFieldError,
  expectText,
  findViolations,
  goTo,
  group,
  link,
  row,
  save,
  section,
  textbox,
  type Visit,
} from './browser.js';

const QUOTE = `def quote(parcels: int, heap: dict, express: bool = False) -> dict:
    """Price a shipment."""
    return {"total": parcels * (9 if express else 4)}
`;
const DIVIDE = 'def divide(a: int, b: int) -> float:\n    """Divide."""\n    return a / b\n';

export function pythonJourneys(newVisit: () => Promise<Visit>): void {
  describeWithPython('Python', () => {
    it('goes from a pasted function to a tool, a skill, an agent, a call and its run, by mouse and keyboard', async () => {
      const { open } = await newVisit();
      const page = await open('/', { permissions: ['clipboard-read', 'clipboard-write'] });

      await link(page, 'New Python tool').click();
      await textbox(page, 'File content').click();
      await page.evaluate(`navigator.clipboard.writeText(${JSON.stringify(QUOTE)})`);
      await page.keyboard.press('ControlOrMeta+V');
      await expectText(section(page, 'Errors and alerts'), 'No problems in 1 function');
      await button(page, 'Next').click();
      await expectText(page.getByRole('listitem').filter({ hasText: 'heap' }), 'Filled by Toolyard');
      await page.getByLabel('Make it a tool').check();
      await textbox(page, 'Module name').pressSequentially('shipping');
      expect(await findViolations(page)).toEqual([]);
      await button(page, 'Next').click();
      await expectText(row(page, 'quote'), 'parcels, express');
      await button(page, 'Save module').click();
      await expectText(section(page, 'quote'), 'No agent has this tool yet');

      await goTo(page, 'Agents');
      await button(page, 'New agent').click();
      await textbox(page, 'Name').pressSequentially('Dispatch');
      await page.keyboard.press('Enter');
      await section(page, 'MCP').waitFor();

      await goTo(page, 'Skills');
      await link(page, 'New skill').click();
      await textbox(page, 'Name').pressSequentially('pricing');
      await choose(combobox(page, 'Add a tool'), 'quote');
      await choose(combobox(page, 'Connect an agent'), 'Dispatch');
      await button(page, 'Create skill').click();
      await button(page, 'Delete pricing').waitFor();

      await goTo(page, 'Playground');
      await button(page, 'Start session').click();
      await textbox(page, 'parcels').pressSequentially('9007199254740993');
      await page.keyboard.press('Enter');
      await expectText(group(group(page, 'Call of quote'), 'Output'), '"total": 36028797018963972');

      await goTo(page, 'Logs');
      await expectText(row(page, 'quote'), 'Dispatch');
      await link(page, 'quote').click();
      await expectText(group(page, 'Input'), '"parcels": 9007199254740993');
      await expectText(group(page, 'Output'), '"total": 36028797018963972');
    });

    it('reports errors as the code changes, takes uploads, and returns to the field that a save refused', async () => {
      const { tenant, open } = await newVisit();
      const page = await open('/modules/new');
      await textbox(page, 'File content').fill('def broken(:');
      await expectText(section(page, 'Errors and alerts'), 'main.py, line 1');

      const file = (name: string, content: string) => ({
        name,
        mimeType: 'text/plain',
        buffer: Buffer.from(content),
      });
      await page
        .getByLabel('Files to upload')
        .setInputFiles([file('main.py', DIVIDE), file('rates.csv', 'a,1')]);
      await expectText(section(page, 'Errors and alerts'), 'No problems in 1 function');
      await page.getByRole('button', { name: 'Review' }).click();
      await button(page, 'Save module').click();
      await expectFieldError(textbox(page, 'Module name'), 'name');

      await textbox(page, 'Module name').fill('maths');
      await button(page, 'Next').click();
      await button(page, 'Save module').click();
      await button(page, 'Done').waitFor();
      expect(await tenant.client.modules.list().all()).toMatchObject([{ name: 'maths', fileCount: 2 }]);
    });

    it('shows a traceback, tests the tool, reopens the code, and lists what blocks a delete', async () => {
      const { tenant, open } = await newVisit();
      const {
        tools: [tool],
      } = await tenant.client.modules.create({
        name: 'maths',
        files: [{ name: 'maths.py', content: DIVIDE }],
        tools: [{ function: 'divide' }],
      });
      await tenant.agent([tool!], { name: 'Tutor' });
      const run = await tenant.client.tools.execute(tool!.id, { arguments: { a: 1, b: 0 } });
      const page = await open(`/logs/${run.id}`);
      await page.getByText('Traceback', { exact: true }).click();
      await expectText(group(page, 'Python traceback'), 'return a / b');

      await link(page, 'Open tool').click();
      await link(page, 'Edit and test').click();
      await page.getByLabel('Runs per session').fill('3');
      await textbox(page, 'a').fill('9');
      await textbox(page, 'b').fill('2');
      await button(page, 'Save and test').click();
      await expectText(page.getByRole('status', { name: 'Test result' }), '4.5');
      await link(page, 'Edit code').click();
      await textbox(page, 'File content').fill(DIVIDE.replace('a / b', 'b and a / b'));
      await save(page, 'Save module');
      expect(await tenant.client.tools.execute(tool!.id, { arguments: { a: 1, b: 0 } })).toMatchObject({
        output: 0,
      });
      expect(await tenant.client.tools.get(tool!.id)).toMatchObject({ repeatLimit: 3 });

      await goTo(page, 'Modules');
      await button(page, 'Files of maths').click();
      await expectText(page.getByRole('table', { name: 'Files' }), 'maths.pyCodedivide');
      await button(page, 'Delete maths').click();
      await button(page, 'Delete').click();
      await expectText(page.getByRole('dialog').getByRole('alert'), 'Agent: Tutor');
    });
  });
}
