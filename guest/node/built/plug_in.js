"use strict";module.exports=Reflect.get(globalThis,Symbol.for("proctor.plugIn"));
