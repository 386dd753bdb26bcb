-- One row: the settings of the run that made this warehouse.
create table run_settings (
    source varchar not null, -- 'examples', 'nmadb' or a folder.
    ess integer not null, -- Effective sample size asked of every log odds ratio.
    seed bigint not null, -- Seed of the samplers.
    inconsistency_threshold double not null, -- A network whose test gives a smaller p-value is not eligible.
    is_draft boolean not null, -- Whether the precision is below the default.
    default_ess integer not null -- The precision below which a fit is a draft.
)
