-- The verbs that draw the room and the map.

local FORMS = { colour = "colour", color = "colour", ascii = "ascii", plain = "ascii", prose = "prose", text = "prose" }

---@param name string
---@param draw fun(actor: Object, form: string?): string
---@param help string
---@return table
local function define_drawing_verb(name, draw, help)
  local usage = name .. " [colour|ascii|prose]"
  return Def.Verb {
    Name = name,
    Roles = { { Name = "form", Kind = "text", Optional = true } },
    ---@type VerbScript
    Check = function(_, args)
      return not args.form or FORMS[args.form:lower()] ~= nil, "Type: " .. usage
    end,
    ---@type VerbScript
    ToActor = function(actor, args)
      return draw(actor, args.form and FORMS[args.form:lower()])
    end,
    Group = "Looking",
    Usage = usage,
    Help = help .. " With a screen reader, it is in prose.",
  }
end

return {
  Unrestricted = true,
  define_drawing_verb("view", function(actor, form)
    return space.view(actor, form)
      or actor:is_dark() and "It is too dark to see anything."
      or 'There is nothing here to draw: all of it is within reach. Try "look", or "map".'
  end, "See where everything in the room is, where height and distance matter."),
  define_drawing_verb("map", function(actor, form)
    return space.map(actor, form) or "You are nowhere."
  end, "See the rooms that you have explored around you."),
}
