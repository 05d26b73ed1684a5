-- The prompts that the engine and the built-in verbs show. Databases store the path stock/questions and the state
-- names.

-- Returns a state that runs the command `yes_line` or `no_line`. It does not accept "y" or "n", which are movement keys
-- and commands.
---@param yes_line string
---@param no_line string
---@param prompt string?
---@return table
local function make_yes_no_state(yes_line, no_line, prompt)
  return {
    Prompt = prompt,
    Fleeting = true,
    { Words = { "yes" }, Line = yes_line, Leave = true },
    { Words = { "no" }, Line = no_line, Leave = true },
  }
end

return Def.States {
  Name = "questions",
  States = {
    which = { Prompt = "Which one? Type its number.", { Choices = true } },
    more = { Prompt = '[{count} more lines: press Enter, or type "more".]', { Words = { "", "more" } } },
    new_character = {
      Prompt = "Make a new character? (yes or no) ",
      { Words = { "yes", "y" }, Answer = "yes" },
      { Anything = true, Words = { "" }, Answer = "no" },
    },
    consent = make_yes_no_state("allow", "deny"),
    offer = make_yes_no_state("accept", "refuse", 'You can "accept" or "refuse".'),
  },
}
