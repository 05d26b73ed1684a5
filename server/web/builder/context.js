// The interface through which the builder's panels use the workspace that contains them.

/** @import { ObjectDetails, RpcClient } from "./rpc_client.js" */

/**
 * @typedef {object} BuilderContext
 * @property {RpcClient} rpc
 * @property {ObjectDetails | undefined} selectedObject
 * @property {string} selectedReference The selected object as "#ID", for the `object` parameter of a request.
 * @property {(reference: string) => Promise<boolean>} selectObject Selects the object that `reference` names, in any
 *   form that the builder commands accept. Resolves to false, and keeps the selection, if the request fails.
 */

/**
 * @typedef {object} Panel The contents of one tab of the inspector.
 * @property {HTMLElement} element
 * @property {(object: ObjectDetails) => unknown} showObject Updates `element` for the selected object.
 */

export {};
