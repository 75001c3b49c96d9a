using System.Runtime.CompilerServices;
using Server.Logging;

namespace Swb.ModernUO;

/// <summary>Every line begins with "swb:", so that an owner can find them all.</summary>
internal static class Log
{
    private const string Template = "swb: {Text:l}";

    private static bool usesServerLogger;

    /// <summary>
    /// Until this is called, lines go straight to the console. The logger would mix them into the boot's prompts.
    /// </summary>
    public static void UseServerLogger() => usesServerLogger = true;

    public static void Information(string text) => Write(text, isWarning: false);

    public static void Warning(string text) => Write(text, isWarning: true);

    /// <summary>An error as a sentence, with the remedy if its own message has none.</summary>
    public static string Describe(Exception error)
    {
        var message = error.Message.TrimEnd().TrimEnd('.');
        return error switch
        {
            SwbException { Kind: ErrorKind.Library } or TypeLoadException or MissingMemberException =>
                $"{message}. Run 'swb plugin install' again.",
            SwbException => $"{message}.",
            _ => $"{error.GetType().Name}: {message}.",
        };
    }

    private static void Write(string text, bool isWarning)
    {
        text = string.Concat(text.Select(letter => char.IsControl(letter) ? ' ' : letter));
        try
        {
            if (usesServerLogger)
            {
                WriteToServer(text, isWarning);
                return;
            }
        }
        catch (Exception)
        {
            // Errors are reported through here, so a logger that has changed must not raise another.
            usesServerLogger = false;
        }

        Console.WriteLine($"swb: {text}");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void WriteToServer(string text, bool isWarning)
    {
        var logger = LogFactory.GetLogger(typeof(Plugin));
        if (isWarning)
        {
            logger.Warning(Template, text);
        }
        else
        {
            logger.Information(Template, text);
        }
    }
}
