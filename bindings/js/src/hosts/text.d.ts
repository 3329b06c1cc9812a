// The build puts a `.txt` file's text in the place of its import.
declare module "*.txt" {
  const text: string;
  export default text;
}
