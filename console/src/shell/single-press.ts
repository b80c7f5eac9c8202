/**
 * Lets a double click, or a held key, press one button once. The first press often puts another button under the
 * pointer, such as the next step's or the next row's, which no single action could guard against.
 */
export function pressButtonsOnce(): void {
  const ignore = (event: Event): void => {
    event.preventDefault();
    event.stopPropagation();
  };
  const isOn = ({ target }: Event, selector: string): boolean =>
    target instanceof Element && target.closest(selector) !== null;
  addEventListener('click', (event) => event.detail > 1 && isOn(event, 'button, a') && ignore(event), true);
  addEventListener(
    'keydown',
    (event) => event.repeat && event.key === 'Enter' && isOn(event, 'button, input') && ignore(event),
    true,
  );
}
