// Tests the binding. The argument is a folder that `swb sample` has made.

using Swb.Testing;
using Swb.Tests;

return Harness.RunAll(typeof(BindingTests), test =>
{
    using var tests = new BindingTests(Harness.CopyOf(args[0], test.Name));
    test.Invoke(tests, null);
});
