using System.Reflection;
using System.Runtime.CompilerServices;

namespace Swb.Testing;

/// <summary>The little that is needed of a test framework, since these tests must build with no package feed.</summary>
internal static class Harness
{
    /// <summary>Runs each public method of a class as a test, and returns the program's exit status.</summary>
    public static int RunAll(Type tests, Action<MethodInfo> run)
    {
        var methods = tests.GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly);
        var failed = 0;
        foreach (var method in methods)
        {
            try
            {
                run(method);
                Console.WriteLine($"ok      {method.Name}");
            }
            catch (Exception error)
            {
                failed++;
                Console.WriteLine($"FAILED  {method.Name}\n{error.GetBaseException()}");
            }
        }

        Console.WriteLine($"{methods.Length - failed} passed, {failed} failed");
        return failed == 0 && methods.Length > 0 ? 0 : 1;
    }

    /// <summary>A copy of a folder, for a test to change.</summary>
    public static string CopyOf(string folder, string name)
    {
        folder = folder.TrimEnd('/', '\\');
        var copy = $"{folder} é {name}";
        foreach (var file in Directory.EnumerateFiles(folder, "*", SearchOption.AllDirectories))
        {
            var path = copy + file.Remove(0, folder.Length);
            Directory.CreateDirectory(Path.GetDirectoryName(path)!);
            File.Copy(file, path);
        }

        return copy;
    }

    public static void Expect(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        if (!holds)
        {
            throw new InvalidOperationException($"expected {what}");
        }
    }

    public static void Equal<T>(T actual, T expected, [CallerArgumentExpression(nameof(actual))] string what = "") =>
        Expect(EqualityComparer<T>.Default.Equals(actual, expected), $"{what} to be {expected}, not {actual}");

    public static void Contains(string text, string part) =>
        Expect(text.Contains(part), $"\"{part}\" in:\n{text}");

    public static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            return error;
        }

        throw new InvalidOperationException($"expected a {typeof(T).Name}");
    }
}
