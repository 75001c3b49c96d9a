using System;

namespace SwbPlugin
{
    /// <summary>Every line begins with "swb:", so that an owner can find them all.</summary>
    internal static class Log
    {
        /// <summary>
        /// The server's own logger, which is given a line and whether it is a warning. With none, lines go straight to
        /// the console.
        /// </summary>
        public static Action<string, bool> Logger { get; set; }

        public static void Information(string text)
        {
            Write(text, false);
        }

        public static void Warning(string text)
        {
            Write(text, true);
        }

        /// <summary>An error as a sentence, with the remedy if its own message has none.</summary>
        public static string Describe(Exception error)
        {
            var message = error.Message.TrimEnd().TrimEnd('.') + ".";
            if (error is TypeLoadException || error is MissingMemberException)
            {
                return message + " " + Library.Reinstall + ".";
            }

            return error is PluginException ? message : error.GetType().Name + ": " + message;
        }

        private static void Write(string text, bool isWarning)
        {
            text = new string(Array.ConvertAll(text.ToCharArray(), letter => char.IsControl(letter) ? ' ' : letter));
            try
            {
                var logger = Logger;
                if (logger != null)
                {
                    logger(text, isWarning);
                    return;
                }
            }
            catch (Exception)
            {
                // Errors are reported through here, so a logger that has changed must not raise another.
                Logger = null;
            }

            Console.WriteLine("swb: " + text);
        }
    }
}
