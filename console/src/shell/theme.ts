import { createTheme, type CSSVariablesResolver } from '@mantine/core';
import { filterOptions } from '../ui/search';

const closeButtonProps = { 'aria-label': 'Close' };
const searching = { defaultProps: { filter: filterOptions } };
const hintBelow = { defaultProps: { inputWrapperOrder: ['label', 'input', 'error', 'description'] } };

export const theme = createTheme({
  primaryColor: 'yard',
  primaryShade: 7,
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  colors: {
    yard: [
      '#effaf8',
      '#d5f2ed',
      '#aae4db',
      '#76d0c4',
      '#4dbdb0',
      '#27a094',
      '#17897f',
      '#0f766e',
      '#115e59',
      '#134e4a',
    ],
    dark: [
      '#dfe3e8',
      '#bcc3cc',
      '#9aa3af',
      '#6b7480',
      '#363c45',
      '#2a2f37',
      '#21252c',
      '#191c22',
      '#121419',
      '#0c0e11',
    ],
  },
  headings: {
    fontWeight: '650',
    sizes: { h1: { fontSize: '1.5rem' }, h2: { fontSize: '1rem' }, h3: { fontSize: '0.875rem' } },
  },
  components: {
    Anchor: { defaultProps: { inherit: true } },
    Badge: { defaultProps: { variant: 'default', radius: 'sm', tt: 'none', fw: 500, fz: 12 } },
    Drawer: { defaultProps: { closeButtonProps } },
    InputWrapper: hintBelow,
    Modal: { defaultProps: { closeButtonProps } },
    MultiSelect: searching,
    Notification: { defaultProps: { closeButtonProps } },
    Paper: { defaultProps: { radius: 'md' } },
    Select: searching,
    Text: { defaultProps: { size: 'sm' } },
    Tooltip: {
      defaultProps: { multiline: true, maw: 280, events: { hover: true, focus: true, touch: true } },
    },
  },
});

/** Mantine's own greys and reds fall short of WCAG AA as small text. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--mantine-color-text': '#1b2027',
    '--mantine-color-dimmed': '#5a6470',
    '--mantine-color-placeholder': '#6e7782',
    '--mantine-color-error': '#b42318',
    '--canvas': '#f6f7f9',
    '--line': '#e3e6ea',
    '--accent-wash': '#e2f4f1',
    '--accent-text': '#115e59',
    '--warning-wash': '#fdf0d5',
    '--warning-text': '#854d0e',
  },
  dark: {
    '--mantine-color-dimmed': '#a3acb8',
    '--mantine-color-placeholder': '#8b94a0',
    '--mantine-color-error': '#ff9b92',
    '--canvas': '#121419',
    '--line': '#2a2f37',
    '--accent-wash': '#15332f',
    '--accent-text': '#8fdcd1',
    '--warning-wash': '#3a2c10',
    '--warning-text': '#f7cd72',
    '--mantine-color-yellow-light': '#3a2c10',
    '--mantine-color-red-light': '#3d1a1a',
  },
});
