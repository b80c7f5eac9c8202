/** One problem with some input, and where in that input it lies. */
export interface Issue {
  path: (string | number)[];
  message: string;
  code: string;
}
