// Loads the module that this folder builds, in a browser or in Node.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(size: number) => number} buffer
 * @property {() => number} compile
 */

/**
 * Gives a function that compiles a source with DXC's flags. Its `object` is null if there are errors.
 *
 * @param {BufferSource} module the bytes of `hlslc_wasm.wasm`
 * @returns {Promise<(source: string, flags: string[]) => { object: Uint8Array | null, messages: string }>}
 */
export async function load(module) {
    const { instance } = await WebAssembly.instantiate(module);
    const { memory, buffer, compile } = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));

    /** @param {number} size */
    function view(size) {
        // This comes first, since a memory that grows gets a new `buffer`.
        const address = buffer(size) >>> 0;
        return new Uint8Array(memory.buffer, address, size);
    }

    return (source, flags) => {
        const request = new TextEncoder().encode([source, ...flags].join("\0"));
        view(request.length).set(request);
        const answer = view(compile());
        const end = answer.indexOf(0);
        const object = answer.slice(end + 1);
        return { object: object.length > 0 ? object : null, messages: new TextDecoder().decode(answer.slice(0, end)) };
    };
}
