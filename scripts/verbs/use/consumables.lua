-- The verbs that eat and drink.
local inventory = LoadActor "../../lib/inventory.lua"

-- Removes one portion from `thing`, and reduces its bulk in proportion. Returns whether the portion was the last.
---@param thing Object
---@param count_property string The property that holds the number of portions: "bites" or "sips".
---@return boolean
local function consume_portion(thing, count_property)
  thing:split(1)
  local remaining_count = thing[count_property] or 1
  thing[count_property] = remaining_count - 1
  if remaining_count > 1 then
    thing.bulk = (thing.bulk or 1) * (remaining_count - 1) / remaining_count
  end
  return remaining_count <= 1
end

return {
  Unrestricted = true,
  Def.Verb {
    Name = "eat",
    Words = { "eat", "bite", "nibble", "munch", "devour" },
    Roles = { { Name = "what", Has = "edible", Where = "held" } },
    ---@type VerbScript
    Check = function(actor, args)
      if not args.what.edible then
        return false, markup "You can't eat {what}."
      end
      return inventory.ensure_held(actor, args)
    end,
    ---@type VerbScript
    Effect = function(_, args)
      if consume_portion(args.what, "bites") then
        args.what:destroy()
      end
    end,
    ---@type VerbScript
    Message = function(_, args)
      return args.what.exists and markup "{actor} {~take} a bite of {what}." or markup "{actor} {~finish} {what}."
    end,
    Group = "Things",
    Usage = "eat FOOD",
    Help = "Take a bite of something that you are carrying.",
  },
  Def.Verb {
    Name = "drink",
    Words = { "drink", "sip", "quaff", "swig" },
    Roles = {
      {
        Name = "what",
        Has = "drinkable",
        Where = "held",
        Prepositions = { "from" },
        Missing = "You see nothing like that to drink.",
      },
    },
    ---@type VerbScript
    Check = function(actor, args)
      if not args.what.drinkable then
        return false, markup "You can't drink {what}."
      elseif not args.what.fixed then
        return inventory.ensure_held(actor, args)
      end
    end,
    ---@type VerbScript
    Effect = function(_, args)
      -- A fixed thing with no `sips`, such as a fountain, is never used up.
      if (args.what.sips or not args.what.fixed) and consume_portion(args.what, "sips") then
        args.what:destroy()
      end
    end,
    ---@type VerbScript
    Message = function(_, args)
      return args.what.exists and markup "{actor} {~drink} from {what}." or markup "{actor} {~finish} {what}."
    end,
    Group = "Things",
    Usage = "drink THING",
    Help = "Take a sip of something.",
  },
}
