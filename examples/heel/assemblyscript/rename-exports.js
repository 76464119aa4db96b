// An AssemblyScript export's name must be an identifier. This turns `ticker_tick` into
// `petwright:plugin/ticker@1.0.0#tick`, and `callbacks_callBack` into `petwright:plugin/callbacks@1.0.0#call-back`.

import binaryen from "assemblyscript/binaryen";
import { Transform } from "assemblyscript/transform";

const kebabCase = (name) => name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);

export default class RenameExports extends Transform {
  afterCompile(module) {
    const exports = Array.from({ length: module.getNumExports() }, (_, index) =>
      binaryen.getExportInfo(module.getExportByIndex(index)),
    );
    for (const { name, value } of exports) {
      const [witInterface, witFunction] = name.split("_").map(kebabCase);
      if (!witInterface || !witFunction || witInterface === "cabi") continue;
      module.removeExport(name);
      module.addFunctionExport(value, `petwright:plugin/${witInterface}@1.0.0#${witFunction}`);
    }
  }
}
