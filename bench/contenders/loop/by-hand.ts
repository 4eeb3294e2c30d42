const step = async (_state: { count: number }): Promise<{ count: number }> => ({ count: 1 });

export default (count: number) => async () => {
  let state = { count };
  while (state.count < 1000) {
    const update = await step(state);
    state = { count: state.count + update.count };
  }
  return state;
};
