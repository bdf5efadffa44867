//! The type being derived for. A struct is treated as an enum with one nameless variant.

use crate::options::{FieldOptions, TypeOptions, error, has_no_derivative, refuse};
use crate::parameters::Parameters;
use crate::{opaque, paths, syntax};
use darling::{Error, FromAttributes, Result};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields, Ident, Member, Path, Type, Visibility};

pub struct Input {
    pub item: DeriveInput,
    pub variants: Vec<Variant>,
    pub shadow_parameters: Parameters,
    pub tangent_parameters: Parameters,
    pub tangent_name: Ident,
    pub tangent_derives: Vec<Path>,
    pub is_own_tangent: bool,
}

pub struct Variant {
    pub name: Option<Ident>,
    pub style: darling::ast::Style,
    pub fields: Vec<Field>,
    /// The fields that have a shadow but no tangent. See [`opaque`].
    pub opaque: Vec<Field>,
    /// How many fields it has in all.
    pub count: usize,
    /// The fields marked `#[no_derivative]`.
    pub constants: Vec<Member>,
}

/// A field that has a shadow.
pub struct Field {
    /// Its position among those of all variants.
    pub index: usize,
    /// That of the first field with the same name and type, which has the same place in the shadow. So
    /// it does not matter under which variant's name a pattern looks for it.
    pub slot_index: usize,
    pub member: Member,
    /// It differs from `member` in a tuple struct, after a field that is left out.
    pub tangent_member: Member,
    pub visibility: Visibility,
    /// Its type, with `Self` spelled out.
    pub ty: Type,
    pub storage: Storage,
    /// Whether the type being derived for can be reached from it.
    pub is_recursive: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Inline,
    InBox,
    InOptionalBox,
}

impl Input {
    pub fn new(mut item: DeriveInput) -> Result<Self> {
        drop_outlives_bounds(&mut item.generics);
        let options = TypeOptions::from_attributes(&item.attrs)?;
        refuse(&item.attrs, "no_derivative", "`#[no_derivative]` goes on a field")?;
        let variants = variants(&item)?;
        let is_own_tangent = options.own.is_present();
        if is_own_tangent {
            check_own_tangent(&item, &options, &variants)?;
        }
        let tangent_name = match options.name {
            Some(name) if name == item.ident => {
                return Err(error(name, "for a struct that is its own tangent, write `Self`"));
            }
            Some(name) => name,
            None if is_own_tangent => item.ident.clone(),
            None => format_ident!("{}TangentVector", item.ident),
        };
        let types = variants.iter().flat_map(|variant| &variant.fields).map(|field| &field.ty);
        let types: Vec<_> = types.collect();
        let functions = variants.iter().flat_map(|variant| &variant.opaque);
        let signatures: Vec<Type> =
            functions.flat_map(|it| opaque::types(it, &item.generics)).collect();
        let in_shadow: Vec<&Type> = types.iter().copied().chain(&signatures).collect();
        let shadow_parameters = Parameters::of_shadow(&item, &in_shadow);
        let tangent_parameters = Parameters::of_tangent(&item, &types);
        let tangent_derives = options.derive.to_vec();
        Ok(Self {
            item,
            variants,
            shadow_parameters,
            tangent_parameters,
            tangent_name,
            tangent_derives,
            is_own_tangent,
        })
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.variants.iter().flat_map(|variant| &variant.fields)
    }

    pub fn opaque_fields(&self) -> impl Iterator<Item = &Field> {
        self.variants.iter().flat_map(|variant| &variant.opaque)
    }

    pub fn self_type(&self) -> TokenStream {
        let (name, arguments) = (&self.item.ident, self.item.generics.split_for_impl().1);
        quote!(#name #arguments)
    }

    /// For an enum, the tangent's extra variant.
    pub fn zero_variant(&self) -> Option<Ident> {
        let Data::Enum(data) = &self.item.data else { return None };
        let mut name = format_ident!("Zero");
        while data.variants.iter().any(|variant| variant.ident.unraw() == name) {
            name = format_ident!("{name}Tangent");
        }
        Some(name)
    }

    /// Matches a value, and binds each field by [`Field::binding`].
    pub fn value_pattern(&self, variant: &Variant, prefix: &str) -> TokenStream {
        let path = variant.path(&self.item.ident);
        let members = variant.fields.iter().map(|field| &field.member);
        let bindings = variant.fields.iter().map(|field| field.binding(prefix));
        quote!(#path { #(#members: #bindings,)* .. })
    }

    pub fn tangent_pattern(&self, variant: &Variant, prefix: &str) -> TokenStream {
        self.tangent_literal(variant, |field| field.binding(prefix).into_token_stream())
    }

    pub fn tangent_literal(
        &self,
        variant: &Variant,
        value: impl Fn(&Field) -> TokenStream,
    ) -> TokenStream {
        let path = variant.path(&self.tangent_name);
        let members = variant.fields.iter().map(|field| &field.tangent_member);
        let values = variant.fields.iter().map(value);
        quote!(#path { #(#members: #values),* })
    }
}

impl Variant {
    fn path(&self, owner: &Ident) -> TokenStream {
        let name = self.name.iter();
        quote!(#owner #(::#name)*)
    }
}

impl Field {
    fn new(item: &DeriveInput, field: &syn::Field, member: Member, place: Place) -> Result<Self> {
        let (name, arguments) = (&item.ident, item.generics.split_for_impl().1);
        let arguments = arguments.as_turbofish();
        let ty = syntax::replace_self(field.ty.to_token_stream(), &quote!(#name #arguments));
        let ty = syn::parse2(ty)?;
        let is_recursive = FieldOptions::from_attributes(&field.attrs)?.recursive.is_present()
            || syntax::contains(&ty, &|part| syntax::is_named(part, name));
        let boxed = is_recursive && needs_box(&ty, item);
        let storage = match syntax::contents(&ty, &["Option"]) {
            _ if !boxed => Storage::Inline,
            Some(_) => Storage::InOptionalBox,
            None => Storage::InBox,
        };
        let tangent_member = field.ident.clone().map_or(place.in_variant.into(), Member::Named);
        let (index, visibility) = (place.in_type, field.vis.clone());
        Ok(Self {
            index,
            slot_index: index,
            member,
            tangent_member,
            visibility,
            ty,
            storage,
            is_recursive,
        })
    }

    pub fn binding(&self, prefix: &str) -> Ident {
        format_ident!("__{prefix}_{}", self.index)
    }

    /// Its name in the shadow.
    pub fn slot(&self) -> Ident {
        format_ident!("field_{}", self.slot_index)
    }
}

impl ToTokens for Storage {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let derived = paths::derived();
        tokens.extend(match self {
            Self::Inline => quote!(#derived::Inline),
            Self::InBox => quote!(#derived::InBox),
            Self::InOptionalBox => quote!(#derived::InOptionalBox),
        });
    }
}

pub fn member_name(member: &Member) -> String {
    match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

/// How many fields with a tangent come before this one.
struct Place {
    in_variant: usize,
    in_type: usize,
}

fn variants(item: &DeriveInput) -> Result<Vec<Variant>> {
    let mut errors = Error::accumulator();
    let mut declared: Vec<(Option<Ident>, &Fields)> = Vec::new();
    match &item.data {
        Data::Struct(data) => declared.push((None, &data.fields)),
        Data::Enum(data) => {
            for variant in &data.variants {
                for name in ["no_derivative", "tangent"] {
                    errors.handle(refuse(&variant.attrs, name, "this does not go on a variant"));
                }
                declared.push((Some(variant.ident.clone()), &variant.fields));
            }
        }
        Data::Union(data) => {
            errors.push(error(data.union_token, "a union cannot be differentiable: use an enum"));
        }
    }
    let (mut variants, mut in_type) = (Vec::new(), 0);
    for (name, all) in declared {
        let (mut fields, mut opaque, mut constants) = (Vec::new(), Vec::new(), Vec::new());
        for (field, member) in all.iter().zip(all.members()) {
            if errors.handle(has_no_derivative(&field.attrs)).unwrap_or(true) {
                errors.handle(refuse(&field.attrs, "tangent", "this field has no tangent"));
                constants.push(member);
            } else {
                let place = Place { in_variant: fields.len(), in_type };
                let is_opaque: bool = opaque::core(&field.ty, &item.generics).is_some();
                let kept: &mut Vec<Field> = if is_opaque { &mut opaque } else { &mut fields };
                kept.extend(errors.handle(Field::new(item, field, member, place)));
                in_type += 1;
            }
        }
        for field in fields.iter_mut().chain(&mut opaque) {
            let earlier =
                variants.iter().flat_map(|it: &Variant| it.fields.iter().chain(&it.opaque));
            let mut alike = earlier.filter(|it| it.member == field.member && it.ty == field.ty);
            field.slot_index = alike.next().map_or(field.index, |it| it.index);
        }
        variants.push(Variant {
            name,
            style: all.into(),
            fields,
            opaque,
            count: all.len(),
            constants,
        });
    }
    errors.finish_with(variants)
}

fn needs_box(recursive: &Type, item: &DeriveInput) -> bool {
    fn holds_inline(ty: &Type, name: &Ident) -> bool {
        let is_sequence = matches!(ty, Type::Slice(_)) || syntax::contents(ty, &["Vec"]).is_some();
        syntax::is_named(ty, name)
            || (!is_sequence && syntax::children(ty).iter().any(|part| holds_inline(part, name)))
    }
    let is_direct = syntax::contains(recursive, &|part| syntax::is_named(part, &item.ident));
    if !is_direct || item.generics.type_params().next().is_some() {
        // To see that a generic tangent is `Sized`, rustc needs the indirection to be outermost.
        return syntax::contents(recursive, &["Vec"]).is_none();
    }
    holds_inline(recursive, &item.ident)
}

fn check_own_tangent(item: &DeriveInput, options: &TypeOptions, all: &[Variant]) -> Result<()> {
    let refuse = |message| Err(Error::from(syn::Error::new(options.own.span(), message)));
    let [Variant { name: None, fields, opaque, constants, .. }] = all else {
        return refuse("only a struct can be its own tangent");
    };
    if options.name.is_some() || !options.derive.is_empty() {
        return refuse("with `Self` there is no new type to `name` or `derive` for");
    }
    if item.generics.lifetimes().next().is_some() || !constants.is_empty() {
        return refuse("a struct with lifetimes or `#[no_derivative]` cannot be its own tangent");
    }
    if !opaque.is_empty() {
        return refuse("a struct with a function or a trait object cannot be its own tangent");
    }
    let has_other_tangent = |ty: &Type| {
        syntax::is_one_of(ty, syntax::DISCRETE)
            || syntax::is_one_of(ty, &["char", "String"])
            || syntax::contents(ty, &["Box", "Rc", "Arc", "PhantomData", "Cell", "RefCell"])
                .is_some()
            || matches!(ty, Type::Reference(_))
    };
    match fields.iter().find(|field| syntax::contains(&field.ty, &has_other_tangent)) {
        Some(field) => {
            let name = member_name(&field.member);
            let message = format!("`#[tangent(Self)]` needs field `{name}` to be its own tangent");
            Err(error(&field.ty, &message))
        }
        None => Ok(()),
    }
}

/// The type implies each `T: 'a` that it has. Written on an impl, it would be asked of whoever names the shadow.
fn drop_outlives_bounds(generics: &mut syn::Generics) {
    let is_kept = |bound: &syn::TypeParamBound| !matches!(bound, syn::TypeParamBound::Lifetime(it) if it.ident != "static");
    for parameter in generics.type_params_mut() {
        parameter.bounds =
            std::mem::take(&mut parameter.bounds).into_iter().filter(is_kept).collect();
    }
}
