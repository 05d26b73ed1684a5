-- Makes a `lua:react-post:say`. Each topic is some words and what to Say; the first that is mentioned is answered.

---@param topics table[]
---@param otherwise string|SignalScript What to say, or to do, if none is.
---@return SignalScript
return function(topics, otherwise)
  return function(self, actor, args)
    for _, topic in ipairs(topics) do
      if mentions(args.evoke, table.unpack(topic)) then
        self:say(topic.Say, actor)
        return
      end
    end
    if type(otherwise) == "string" then
      self:say(otherwise, actor)
    else
      otherwise(self, actor, args)
    end
  end
end
