const double = async (item: number): Promise<{ doubled: number[] }> => ({ doubled: [item * 2] });

export default (items: number[]) => async () => {
  const doubled: number[] = [];
  for (const update of await Promise.all(items.map(double))) doubled.push(...update.doubled);
  return doubled;
};
