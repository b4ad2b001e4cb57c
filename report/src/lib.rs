//! Figures and pages: tables in, SVG and HTML out.
