-- A parameter's name as the report prints it.
-- internal
create macro parameter_symbol(name) as
case name when 'log_or' then 'log OR' when 'tau' then 'τ' when 'sigma' then 'σ' when 'rho' then 'ρ' else name end
