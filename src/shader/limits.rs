//! The limits that keep any shader from hanging the compiler or overflowing its stack.

/// Bytes in a `.shader` file or an include.
pub const MAX_FILE_SIZE: u64 = 16 << 20;
/// Bytes in a name or a quoted text of ShaderLab.
pub const MAX_TEXT: usize = 4096;
/// Levels of blocks, brackets, types, macros within macros, and calls.
pub const MAX_NESTING: usize = 256;
/// Includes within includes.
pub const MAX_INCLUDE_DEPTH: usize = 64;
/// Tokens read or made by macros, over all the passes that are compiled at once.
pub const MAX_TOKENS: usize = 4 << 20;
/// Operators in a chain such as `a + b + c`; and members, parameters, overloads, properties or passes in a list.
pub const MAX_LIST: usize = 2048;
/// Numbers in one variable, or in all those of a function.
pub const MAX_WORDS: usize = 1 << 16;
/// Scalar operations in a stage, once its calls are inlined.
pub const MAX_OPERATIONS: usize = 200_000;
/// Numbers computed or copied while inlining and unrolling, over all the passes that are compiled at once.
pub const MAX_STEPS: usize = 50_000_000;
/// Expressions and statements open at once, through all the calls being inlined.
pub const MAX_DEPTH: usize = 2 * MAX_LIST;
/// The compiler's own stack, which holds the deepest shader that the limits above let through even
/// in an unoptimised build. Pages that are never touched cost nothing.
pub const STACK_SIZE: usize = 64 << 20;
/// Shaders in a chain of `Fallback` or `UsePass` commands.
pub const MAX_CHAIN: usize = 16;
/// `SetTexture` commands in a pass: twice what Unity has.
pub const MAX_TEXTURE_STAGES: usize = 16;
